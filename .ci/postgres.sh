# Sourced by .ci/run. Starts PostgreSQL with pgvector on a private socket, and stops it when the shell exits.

# The folder of a server that Debian installed, if it has pgvector.
debian_postgres() {
  local control
  for control in /usr/share/postgresql/*/extension/vector.control; do
    local bin=/usr/lib/postgresql/$(basename "${control%/extension/*}")/bin
    [[ -x $bin/initdb ]] && echo "$bin" && return
  done
  return 1
}

install_postgres() {
  if postgres_bin=$(debian_postgres); then
    return
  elif command -v micromamba >/dev/null; then
    # Copied, not linked, so that the server's user need not reach micromamba's own folder.
    (umask 022 && micromamba create --yes --quiet --always-copy --prefix "$postgres_home/programs" \
      --override-channels --channel conda-forge postgresql pgvector)
    postgres_bin=$postgres_home/programs/bin
  else
    local sudo=() package
    ((EUID == 0)) || sudo=(sudo -n)
    "${sudo[@]}" apt-get update -qq
    package=$(apt-cache search --names-only '^postgresql-[0-9]+-pgvector$' | sort -V | tail -n 1 | cut -d ' ' -f 1)
    [[ $package ]] || { echo "This system has no pgvector. Install micromamba, or set MEMAUDIT_TEST_POSTGRES." >&2; exit 1; }
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$package"
    postgres_bin=$(debian_postgres)
  fi
}

# PostgreSQL refuses to run as root.
as_postgres_user() {
  local switch=()
  ((EUID != 0)) || switch=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  (cd "$postgres_home" && "${switch[@]}" "$postgres_bin/$1" "${@:2}")
}

stop_postgres() {
  if [[ -f $postgres_home/server/data/postmaster.pid ]]; then
    as_postgres_user pg_ctl stop --silent --mode immediate --pgdata "$postgres_home/server/data" || true
  fi
  rm -rf "$postgres_home"
}

start_postgres() {
  # Not under $TMPDIR, which may be private, or too long for a socket's path.
  postgres_home=$(mktemp -d /tmp/memaudit-postgres.XXXXXX)
  trap stop_postgres EXIT
  chmod 755 "$postgres_home"
  install_postgres
  local server=$postgres_home/server
  mkdir -m 700 "$server"
  ((EUID != 0)) || chown nobody "$server"
  as_postgres_user initdb --pgdata "$server/data" --username postgres --auth trust --encoding UTF8 --no-locale \
    --no-sync >/dev/null
  as_postgres_user pg_ctl start --silent --wait --pgdata "$server/data" --log "$server/log" \
    --options "-c listen_addresses= -c unix_socket_directories=$server -c fsync=off" || { cat "$server/log" >&2; exit 1; }
  export MEMAUDIT_TEST_POSTGRES="postgresql://postgres@/postgres?host=$server"
}
