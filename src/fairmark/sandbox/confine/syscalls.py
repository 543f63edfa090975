"""The system calls that a sandbox may make. Any other seems not to exist."""

import ctypes
import errno
import os
import socket
import struct
import tempfile
import termios
from collections.abc import Callable

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

from fairmark.sandbox.confine import libc

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents getdents64
    readlink readlinkat getcwd chdir fchdir creat mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 symlink symlinkat ftruncate fsync fdatasync fadvise64 sendfile umask
    mmap mremap munmap mprotect brk madvise msync mincore mbind membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    alarm pause getitimer setitimer restart_syscall nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time times getrusage getrlimit setrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp getcpu
    fork vfork execve exit exit_group wait4 waitid futex set_robust_list set_tid_address rseq
    arch_prctl sched_yield sched_getaffinity sched_get_priority_max sched_get_priority_min
    pipe pipe2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    recvfrom sendto shutdown getsockname getsockopt
"""
# These report success and do nothing. Harmless code makes them, but they would let a process leave
# its group, change files that it merely owns, or signal another sandbox through a lock.
_IGNORED = "setsid setpgid chmod fchmod fchmodat utimensat flock sched_setaffinity setpriority"
_DENIED = "socket connect bind link linkat truncate chown fchown fchownat"
_ATTRIBUTES = "listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr"  # copying asks
_SIGNALS = "kill tkill tgkill"
_NEW_NAMESPACE_OR_PARENT = 0x7E02_0000 | 0x8000
_FCNTL = (0, 1, 2, 3, 4, 1030)  # duplicate; get and set flags
_FCNTL_LOCKS = (6, 7)
_IOCTL = (termios.TCGETS, termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_SECCOMP_MODE_FILTER = 2


def build_filter(allow_signals: bool) -> Callable[[], None]:
    """Compile the filter once, and give the function that loads it."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    allow, ignore, deny = seccomp.ALLOW, seccomp.ERRNO(0), seccomp.ERRNO(errno.EPERM)
    for action, names in (
        (allow, _ALLOWED),
        (ignore, _IGNORED),
        (deny, _DENIED),
        (seccomp.ERRNO(errno.ENOTSUP), _ATTRIBUTES),
        (allow if allow_signals else seccomp.ERRNO(errno.ESRCH), _SIGNALS),
    ):
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Early Landlock lets a file opened for reading be truncated.
        for mask, value in (
            (os.O_TRUNC, 0),
            (os.O_ACCMODE, os.O_WRONLY),
            (os.O_ACCMODE, os.O_RDWR),
        ):
            rules.add_rule(allow, name, Arg(flags, MASKED_EQ, mask, value))
    for action, name, commands in (
        (allow, "fcntl", _FCNTL),
        (ignore, "fcntl", _FCNTL_LOCKS),
        (allow, "ioctl", _IOCTL),
    ):
        for command in commands:
            rules.add_rule(action, name, Arg(1, EQ, command))
    rules.add_rule(allow, "clone", Arg(0, MASKED_EQ, _NEW_NAMESPACE_OR_PARENT, 0))
    rules.add_rule(allow, "prlimit64", Arg(0, EQ, 0))
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rules.add_rule(allow, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        code = file.read()
    instructions = ctypes.create_string_buffer(code)

    def load() -> None:
        program = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
        libc.prctl(libc.PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program)

    return load
