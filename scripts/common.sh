# shellcheck shell=bash
# What ./dev, .ci/run and scripts/verify share. They source it from the root of the checkout.

build_root=${BOBBIN_BUILD_ROOT:-build-dev}
jobs=$(nproc)

# Packages go by their Debian names. What the benchmarks need is in bench/packages.
command_packages=(pkg-config libpopt-dev libyajl-dev libcminpack-dev libncurses-dev libcsv-dev)
build_packages=(gcc libc6-dev cmake ninja-build zlib1g-dev "${command_packages[@]}")
page_packages=(clang lld wasi-libc libclang-rt-dev-wasm32 esbuild)
reference_packages=(python3 lowdown)
deb_packages=(dpkg-dev file)

# By the folders of tests/ that need them. redis-tools has the server too, but unlike redis-server
# starts no service.
test_packages=(
    "${build_packages[@]}"
    "${reference_packages[@]}"             # docs, package
    jq                                     # cli, tune
    g++                                    # cpp, and others
    cmark-gfm mandoc man-db                # docs
    libfftw3-dev                           # examples: spectrum
    libuv1-dev                             # examples: event_loop
    libmicrohttpd-dev curl iproute2 wrk    # examples: http_server
    libhiredis-dev redis-tools             # examples: redis_worker
    clang libclang-rt-dev                  # fuzz, user_sanitizer
    libjansson-dev locales                 # observe
    git "${deb_packages[@]}"               # package
    lintian abigail-tools                  # package
    relacy-dev                             # weak_memory
)

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "$0" "$*" >&2
    exit 2
}

# need PACKAGE...: installs those that are missing, or where there is no apt, lists them all.
need() {
    if ! command -v apt-get >/dev/null; then
        say "This needs your system's versions of these Debian packages: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "Installing with apt-get: ${missing[*]}"
    "${apt[@]}" update >&2 || say "Some package lists are out of date; trying with those at hand"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# need_page PACKAGE...: those, and what builds, tests and lints the page.
need_page() {
    command -v npm >/dev/null || set -- nodejs npm "$@"
    need "${page_packages[@]}" "$@"
    [[ tests/page/node_modules/.package-lock.json -nt tests/page/package-lock.json ]] && return
    say "Installing with npm: what tests/page/package.json lists"
    npm ci --prefix tests/page --ignore-scripts --no-audit --no-fund >&2
}

# Debian 12 has promtool only in the package that also starts a server, so that is just unpacked.
need_promtool() {
    local tools
    tools=$(realpath -m "$build_root/tools")
    PATH=$PATH:$tools/usr/bin
    if command -v promtool >/dev/null || ! command -v apt-get >/dev/null; then return; fi
    if apt-cache show promtool 2>/dev/null | grep -q '^Package: promtool'; then
        need promtool
        return
    fi
    say "Unpacking promtool from the prometheus package into $tools"
    mkdir -p "$tools"
    (cd "$tools" && apt-get -qq download prometheus >&2)
    dpkg-deb --fsys-tarfile "$tools"/prometheus_*.deb | tar -xC "$tools" ./usr/bin/promtool
    rm "$tools"/prometheus_*.deb
}

# need_all PACKAGE...: those, and what it takes to compile every source file.
need_all() {
    local bench_packages
    mapfile -t bench_packages <bench/packages
    need "${test_packages[@]}" "${bench_packages[@]}" "$@"
}

# configure NAME [CMAKE_OPTION...]: sets up the build folder of that name.
configure() {
    cmake -B "$build_root/$1" -G Ninja --log-level=WARNING "${@:2}" >&2
}

# build_only NAME TARGET...: in a folder that has been configured.
build_only() {
    say "Building in $build_root/$1"
    cmake --build "$build_root/$1" --parallel "$jobs" --target "${@:2}" >&2
}

# build NAME [CMAKE_OPTION...]
build() {
    configure "$@"
    build_only "$1" all
}

# run_tests NAME [CTEST_OPTION...]
run_tests() {
    need_promtool
    ctest --test-dir "$build_root/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

# fuzz LIBFUZZER_OPTION...: runs each target from its seeds. An input that fails is saved in the
# build folder.
fuzz() {
    need "${test_packages[@]}"
    CC=clang CXX=clang++ configure fuzz -DBOBBIN_SANITIZE=fuzzer-no-link,address,undefined
    build_only fuzz tests/fuzz/all
    local seeds name
    for seeds in "$PWD"/tests/fuzz/seeds/*; do
        name=${seeds##*/}
        say "Fuzzing $name"
        (
            cd "$build_root/fuzz/tests/fuzz" || exit
            rm -rf corpus && mkdir corpus
            "./fuzz_$name" -verbosity=0 -print_funcs=0 -print_final_stats=1 -timeout=20 \
                -max_len=1024 -artifact_prefix="$PWD/$name-" "$@" corpus "$seeds" 2>&1 |
                sed '/^INFO: /d; /^###### Recommended/,/^###### End/d'
        )
    done
}

# check_stages STAGE...: each must have a function named stage_STAGE.
check_stages() {
    local stage known
    known=$(compgen -A function stage_ | sed 's/^stage_//' | xargs)
    for stage; do
        declare -F "stage_$stage" >/dev/null || die "there is no stage '$stage'; try: $known"
    done
}

run_stages() {
    local stage
    for stage; do
        say "Stage $stage, at $SECONDS s"
        "stage_$stage"
    done
    say "Passed in $SECONDS s: $*"
}
