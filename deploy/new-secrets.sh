#!/bin/sh
# Writes .env for docker-compose.yml in the current folder, with new secrets that only its owner can read.
set -eu
if [ -e .env ]; then
  echo "error: .env exists, and may hold the password of a database. Move it away first." >&2
  exit 1
fi
umask 077
for name in POSTGRES_PASSWORD REDIS_PASSWORD LIKEWISE_SERVICE_TOKEN LIKEWISE_ADMIN_KEY; do
  echo "$name=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')"
done > .env
