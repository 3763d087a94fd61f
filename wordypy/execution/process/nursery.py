"""A Python that has imported the worker, and forks one whenever the grader asks.

Starting Python costs more than most of a quick bot's games. The nursery is never told of a
submission or a word list, so no bot can find another's in the memory that it inherits.
"""

import os
import pickle
import sys
from _socket import CMSG_SPACE, socket  # `socket` itself would make every fork dearer.
from array import array
from typing import NoReturn

from wordypy.execution.process import worker

_MOST_BYTES = 65536


def main() -> None:
    """Answer each request with the worker's process id, and later with its exit code.

    If it cannot fork, it answers with the negative of the error's number, and ends.
    """
    grader, child = socket(fileno=0), 0
    while True:
        request, attached, _, _ = grader.recvmsg(_MOST_BYTES, CMSG_SPACE(4 * array("i").itemsize))
        if child:
            os.waitpid(child, 0)  # Only now, since until now the grader could signal its id.
        if not request:
            return
        descriptors = list(array("i", attached[0][2]))
        try:
            child = os.fork()
        except OSError as error:
            _answer(grader, -(error.errno or 1))
            return
        if not child:
            grader.detach()
            _become_worker(descriptors, *pickle.loads(request))
        for descriptor in descriptors:
            os.close(descriptor)
        _answer(grader, child)
        ended = os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        assert ended
        code = ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
        _answer(grader, code)


def _answer(grader: socket, number: int) -> None:
    grader.sendall(number.to_bytes(4, sys.byteorder, signed=True))


def _become_worker(
    descriptors: list[int], control: int, folder: str, environment: dict[str, str]
) -> NoReturn:
    """Take on the streams, the control pipe, the folder and the session of a new Python."""
    *streams, pipe = descriptors
    for standard, descriptor in enumerate(streams):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    if pipe != control:
        os.dup2(pipe, control)
        os.close(pipe)
    os.setsid()
    os.chdir(folder)
    os.environ.update(environment)
    worker.main()
