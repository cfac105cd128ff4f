# shellcheck shell=bash
# What ./run and ./test need, and how to get it. Both source this file. Messages go to standard error.

build_packages=(
    build-essential cmake file ninja-build pkg-config
    libglib2.0-dev libxxhash-dev libdeflate-dev libisal-dev libjson-c-dev libsqlite3-dev libpng-dev
    libgdal-dev libproj-dev libgeos-dev libseccomp-dev libxml2-dev libzip-dev libyajl-dev libassimp-dev
    libosmium2-dev libprotozero-dev libexpat1-dev libbz2-dev zlib1g-dev
    libuv1-dev libmbedtls-dev libcurl4-openssl-dev libedit-dev libmicrohttpd-dev
    tzdata libtimezonemap-data
)
test_packages=(
    libcmocka-dev clang libclang-rt-dev clang-format clang-tidy mypy pyflakes3 shellcheck
    chromium gdal-bin gpsd osmium-tool sqlite3 tmux unzip webp zip
)
node_version=22

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. If the build fails, install your system's equivalents of: $*" >&2
        return
    fi
    local installed package missing=() as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
    for package in "$@"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

install_build_tools() {
    install_packages "${build_packages[@]}"
}

install_test_tools() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
}

has_node() {
    command -v npm >/dev/null && node -e "process.exit(+(parseInt(process.versions.node) < $node_version))"
}

# Debian 12's Node.js is too old for the test clients, so a newer one may have to go into the folder $1.
install_node() {
    has_node && return
    PATH=$1/bin:$1/node_modules/.bin:$PATH
    has_node && return
    echo "Installing Node.js $node_version in $1" >&2
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$1" --channel conda-forge "nodejs=$node_version" >&2
    else
        install_npm
        npm install --no-audit --no-fund --prefix "$1" "node@$node_version" >&2
    fi
    hash -r
    has_node
}

# Debian 12 has no library for LAZ files. Without one, the program says what to install when it meets such a file.
install_laszip() {
    local library=$1/lib/liblaszip.so
    if [[ ! -e $library ]] && command -v micromamba >/dev/null; then
        echo "Installing LASzip in $1" >&2
        micromamba create --quiet --yes --prefix "$1" --channel conda-forge laszip >&2 ||
            echo "LASzip could not be installed, so LAZ files cannot be read." >&2
    fi
    [[ ! -e $library ]] || export TERRABLOCK_LASZIP=${TERRABLOCK_LASZIP:-$library}
}

install_npm() {
    command -v npm >/dev/null || install_packages npm
}

# Only what the web map serves. Any Node.js will do, since nothing from these packages runs here.
install_web_libraries() {
    cmp --silent package-lock.json node_modules/.installed-lock && return
    cmp --silent package-lock.json node_modules/.installed-web-lock && return
    install_npm && npm ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error >&2 &&
        cp package-lock.json node_modules/.installed-web-lock
}

install_node_modules() {
    cmp --silent package-lock.json node_modules/.installed-lock && return
    npm ci --ignore-scripts --no-audit --no-fund >&2 && cp package-lock.json node_modules/.installed-lock
}
