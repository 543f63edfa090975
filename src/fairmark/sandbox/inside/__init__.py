"""Code that shares a process with the student's. The trusted side believes none of it."""
