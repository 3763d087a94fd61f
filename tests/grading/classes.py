"""A bot's source as a class of this process, which is far quicker to start than a file."""

import sys
import types
from itertools import count

_NUMBERS = count()


def bot_class(source):
    module = types.ModuleType(f"student{next(_NUMBERS)}")
    sys.modules[module.__name__] = module
    exec(compile(source, "student.py", "exec"), vars(module))
    return module.Bot
