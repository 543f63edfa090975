"""Gradescope's layout in a scratch root folder, with Python 3.10 as its system Python.

Commands run as root in their own mount and process namespaces. The host's programs are mounted
read-only, so the bundle's scripts can change nothing outside the scratch root.
"""

import errno
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

SHARED = ("tmp", "var/tmp", "dev/shm", "run/lock")
SYSTEM = ("/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64")
DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
_TO_REACH_PACKAGES = ("PIP_CERT", "PIP_INDEX", "SSL_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def find_python_310():
    """The folder that it is installed in, or None."""
    for command in (
        ["python3.10", "-c", "import ensurepip, sys; print(sys.base_prefix)"],
        ["pyenv", "prefix", "3.10"],
    ):
        if shutil.which(command[0]):
            found = subprocess.run(command, capture_output=True, text=True)
            if found.returncode == 0:
                return found.stdout.strip()
    return None


class Container:
    def __init__(self, root, python):
        self.root, self.python, self.autograder = root, python, root / "autograder"
        for folder in (*SHARED, "proc", "opt", "root", "local-bin"):
            (root / folder).mkdir(parents=True)
        for folder in SHARED:
            (root / folder).chmod(0o1777)
        root.chmod(0o755)
        (root / "local-bin" / "python3").symlink_to(f"{python}/bin/python3.10")

    def upload(self, bundle):
        """Only names and bytes arrive, as the service does not promise modes."""
        shutil.rmtree(self.autograder, ignore_errors=True)
        zipfile.ZipFile(io.BytesIO(bundle)).extractall(self.autograder / "source")
        shutil.copy(self.autograder / "source" / "run_autograder", self.autograder)
        (self.autograder / "run_autograder").chmod(0o755)

    def set_up(self, mode="plain", **variables):
        passed = {k: v for k, v in os.environ.items() if k.upper().startswith(_TO_REACH_PACKAGES)}
        return self.run("bash /autograder/source/setup.sh", mode, **passed | variables)

    def submit(self, files, metadata=None):
        for folder in ("submission", "results"):
            shutil.rmtree(self.autograder / folder, ignore_errors=True)
            (self.autograder / folder).mkdir()
        for name, content in files.items():
            (self.autograder / "submission" / name).write_bytes(content)
        (self.autograder / "submission_metadata.json").write_text(json.dumps(metadata or {}))

    def results(self):
        return json.loads((self.autograder / "results" / "results.json").read_text())

    def run(self, script, mode="plain", prefix=(), **variables):
        """`plain` offers no namespaces or Landlock, `full` the host's, and `runsc` gVisor's."""
        isolate = ["unshare", "--mount", "--pid", "--fork", "--kill-child"]
        order = json.dumps([str(self.root), self.python, mode, script, variables])
        return subprocess.run(
            [*prefix, *isolate, sys.executable, "-I", __file__],
            input=order,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )


def _mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


def _enter(root, python, mode, script, variables):
    assert os.getpid() == 1, "this must run in namespaces of its own"
    _mount("--bind", root, root)
    for path in (*SYSTEM, python, *DEVICES):
        target = Path(root + path)
        if os.path.islink(path):
            if not target.is_symlink():
                target.symlink_to(os.readlink(path))
        elif os.path.isdir(path):
            target.mkdir(parents=True, exist_ok=True)
            _mount("--bind", "-o", "ro", path, target)
        elif os.path.exists(path):
            target.touch()
            _mount("--bind", path, target)
    _mount("--bind", f"{root}/local-bin", f"{root}/usr/local/bin")
    _mount("-t", "proc", "proc", f"{root}/proc")
    environment = {"PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin", "HOME": "/root"}
    command = ["/bin/bash", "-c", f"cd /autograder && {script}"]
    if mode == "runsc":
        _mount("-t", "proc", "proc", "/proc")
        flags = [f"--root={root}-runsc", "--network=none", "--ignore-cgroups"]
        command = ["runsc", *flags, "do", f"--root={root}", "--force-overlay=false", *command]
        os.chdir("/")
    else:
        if mode == "plain":
            _take_away_namespaces_and_landlock()
        os.chroot(root)
        os.chdir("/")
    os.execvpe(command[0], command, environment | variables)


def _take_away_namespaces_and_landlock():
    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in ("unshare", "mount"):
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), name)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()


if __name__ == "__main__":
    _enter(*json.load(sys.stdin))
