# Shared by the install scripts.

as_root=$([ "$(id -u)" = 0 ] || echo sudo)

apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "These tests install Debian's packages ($*), and this machine has no apt-get." >&2
    exit 1
  fi
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# Usage: apt_take PACKAGE FILE DESTINATION
# Installing a server's package would start a service, so only its program is taken.
apt_take() {
  unpacked=$(mktemp -d)
  (cd "$unpacked" && apt-get download -qq "$1" && dpkg --extract ./*.deb .)
  $as_root install "$unpacked/$2" "$3"
  rm -rf "$unpacked"
}

# Usage: pip_install DIRECTORY REQUIREMENT
# Takes the system's Python if there is one, because the services' unprivileged user can run it.
pip_install() {
  python=$(PATH=/usr/bin:$PATH command -v python3 || echo python3)
  "$python" -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
  "$python" -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "$2"
}
