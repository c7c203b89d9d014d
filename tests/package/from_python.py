"""usage: from_python.py LIBRARY

Drives a pool with nothing but ctypes, as a binding for another language would.
"""

import ctypes
import sys
import threading
from ctypes import byref, c_char_p, c_int, c_int64, c_size_t, c_void_p

FOREVER = c_int64(2**63 - 1)
OK, FAILED = 0, 1

Run = ctypes.CFUNCTYPE(c_int, c_void_p)
Done = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_int)


def main() -> None:
    bobbin = ctypes.CDLL(sys.argv[1])
    bobbin.bobbin_sizeof.restype = c_size_t
    bobbin.bobbin_version.restype = c_char_p

    # The binding knows only the fields that it uses, and asks how much must follow them.
    class Known(ctypes.Structure):
        _fields_ = [("run", Run), ("arg", c_void_p), ("arg_size", c_size_t), ("done", Done)]

    rest = bobbin.bobbin_sizeof(b"bobbin_task") - ctypes.sizeof(Known)

    class Task(Known):
        _fields_ = [("rest", ctypes.c_byte * rest)]

    threads: set[int] = set()
    endings: list[tuple[int, int]] = []

    def square(number: int) -> int:
        threads.add(threading.get_ident())
        return number * number

    run = Run(square)
    done = Done(lambda _, status, result: endings.append((status, result)))
    pool = c_void_p()
    assert bobbin.bobbin_create(byref(pool), None) == OK
    for number in range(1, 101):
        future = c_void_p()
        result = c_int()
        assert bobbin.bobbin_submit(pool, byref(Task(run, number, 0, done)), byref(future)) == OK
        assert bobbin.bobbin_future_wait(future, FOREVER, byref(result)) == FAILED
        assert result.value == number * number
        bobbin.bobbin_future_release(future)
    bobbin.bobbin_destroy(pool)

    assert endings == [(FAILED, number * number) for number in range(1, 101)]
    assert threads and threading.get_ident() not in threads
    print(bobbin.bobbin_version().decode())


if __name__ == "__main__":
    main()
