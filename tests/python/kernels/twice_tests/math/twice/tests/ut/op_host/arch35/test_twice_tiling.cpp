#error "This test is for another chip."
