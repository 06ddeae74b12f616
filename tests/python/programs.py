"""Small programs for `ascsim cc`, whose lines carry marks for what a test expects there."""

import re

from commands import ascsim, run

HEAD = '#include "acl/acl.h"\n#include "kernel_operator.h"\nusing namespace AscendC;\n#line 1\n'


def build(folder, text, *flags, status=0):
    (folder / "k.asc").write_text(HEAD + text)
    return ascsim(folder, "cc", "k.asc", *flags, status=status)


def start(folder, *arguments, **options):
    return run(folder, folder / "a.out", *arguments, **options)


def marks(text):
    """What follows `// ` on each line that has it, by the line's number."""
    return {number: line.split("// ")[1] for number, line in enumerate(text.splitlines(), 1) if "// " in line}


def findings(output):
    """The texts at each line of the program."""
    found = {}
    for line, text in re.findall(r"k\.asc:(\d+): ((?:error|warning): .*)", output):
        found[int(line)] = found.get(int(line), "") + text + "\n"
    return found
