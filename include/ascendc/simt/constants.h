// The constants of SIMT's mathematics. They are macros, as the vendor's are, because kernels test for them.
#pragma once

// Special floats
#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("0x3FFFFF")
#define ASCRT_NEG_ZERO_F (-0.0F)
#define ASCRT_MIN_DENORM_F 0x1p-149F
#define ASCRT_MAX_NORMAL_F 0x1.FFFFFEp127F
#define ASCRT_NORM_HUGE_F ASCRT_MAX_NORMAL_F
#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_TWO_TO_126_F 0x1p126F

// Roots and fractions
#define ASCRT_ZERO_F 0.0F
#define ASCRT_ONE_F 1.0F
#define ASCRT_THIRD_F 0.33333334F
#define ASCRT_SQRT_HALF_F 0.70710677F
#define ASCRT_SQRT_HALF_HI_F 0.70710677F
#define ASCRT_SQRT_HALF_LO_F 1.21016175e-08F
#define ASCRT_SQRT_TWO_F 1.4142135F

// Multiples of pi
#define ASCRT_PI_F 3.1415927F
#define ASCRT_PIO2_F 1.5707964F
#define ASCRT_PIO4_F 0.7853982F
#define ASCRT_PIO8_F 0.3926991F
#define ASCRT_3PIO4_F 2.3561945F
#define ASCRT_2_OVER_PI_F 0.63661975F
#define ASCRT_2OPI_F 0.63661975F
#define ASCRT_SQRT_2_OVER_PI_F 0.7978846F
#define ASCRT_MINUS_PIO2_HI_F (-1.5707964F)
#define ASCRT_MINUS_PIO2_LO_F 4.371139e-08F
#define ASCRT_TRIG_PLOSS_F 105615.0F

// Logarithms
#define ASCRT_L2E_F 1.442695F
#define ASCRT_L2T_F 3.321928F
#define ASCRT_LG2_F 0.30103F
#define ASCRT_LGE_F 0.4342945F
#define ASCRT_LN2_F 0.6931472F
#define ASCRT_SCALAR_LN2_F 0.6931472F
#define ASCRT_LNT_F 2.3025851F
#define ASCRT_LNPI_F 1.1447299F

// Bits
#define ASCRT_NEG_SIGN_BIT_U 0x80000000U
#define ASCRT_EXP_BIT_FLOAT_U 0x7F800000U
#define ASCRT_MAN_BIT_FLOAT_U 0x007FFFFFU
#define ASCRT_INF_U 0x7F800000U
#define ASCRT_INT32_INF_S 0x7F800000
#define ASCRT_MIN_VAL_S 0x80000000
#define ASCRT_MAX_VAL_S 0x7FFFFFFF
#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F 7U
constexpr int ASCRT_NAN_F_VALUE = 0x7FFFFFFF;
constexpr int ASCRT_NEG_ZERO_F_VALUE = -0x7FFFFFFF - 1;
constexpr int ASCRT_MIN_DENORM_F_VALUE = 1;
constexpr int ASCRT_MAX_NORMAL_F_VALUE = 0x7F7FFFFF;

// Special values of half
#define ASCRT_ZERO_FP16 ::ascsim::Half::FromBits(0x0000)
#define ASCRT_NEG_ZERO_FP16 ::ascsim::Half::FromBits(0x8000)
#define ASCRT_MIN_DENORM_FP16 ::ascsim::Half::FromBits(0x0001)
#define ASCRT_ONE_FP16 ::ascsim::Half::FromBits(0x3C00)
#define ASCRT_MAX_NORMAL_FP16 ::ascsim::Half::FromBits(0x7BFF)
#define ASCRT_INF_FP16 ::ascsim::Half::FromBits(0x7C00)
#define ASCRT_NAN_FP16 ::ascsim::Half::FromBits(0x7FFF)

// Special values of bfloat16_t
#define ASCRT_ZERO_BF16 ::ascsim::Bfloat16::FromBits(0x0000)
#define ASCRT_NEG_ZERO_BF16 ::ascsim::Bfloat16::FromBits(0x8000)
#define ASCRT_MIN_DENORM_BF16 ::ascsim::Bfloat16::FromBits(0x0001)
#define ASCRT_ONE_BF16 ::ascsim::Bfloat16::FromBits(0x3F80)
#define ASCRT_MAX_NORMAL_BF16 ::ascsim::Bfloat16::FromBits(0x7F7F)
#define ASCRT_INF_BF16 ::ascsim::Bfloat16::FromBits(0x7F80)
#define ASCRT_NAN_BF16 ::ascsim::Bfloat16::FromBits(0x7FFF)
