#!/usr/bin/env bash
# Runs a command with the staff's folders and the shared ones closed to other users.
# In a container without namespaces or Landlock, that is what confines students' code.
set -eu
chmod 700 /autograder
for folder in /tmp /var/tmp /dev/shm /run/lock; do
  if [ -n "$(find -H "$folder" -maxdepth 0 -perm -o+w 2>/dev/null)" ] && chmod o-w "$folder"; then
    closed+=("$folder")
    trap 'chmod o+w "${closed[@]}"' EXIT
  fi
done
env -i PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin HOME=/root LANG=C.UTF-8 "$@"
