#!/usr/bin/env bash
# Builds the C library and installs it under a prefix: bash cmd/libexp4/install.sh ~/.local
# It needs Go and a C compiler, which CC may name.
set -euo pipefail
(($# == 1)) || { echo "usage: install.sh PREFIX" >&2 && exit 2; }
mkdir -p -- "$1"
prefix=$(CDPATH='' cd -- "$1" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")"
GOFLAGS="-trimpath $(go env GOFLAGS) -buildvcs=auto" # the version comes from git
export CGO_ENABLED=1 GOFLAGS

abi=$(awk '$2 == "EXP4_ABI_VERSION" { print $3 }' exp4.h)
case $(go env GOOS) in
linux) link=libexp4.so library=libexp4.so.$abi flags="-Wl,-soname,$library '-Wl,--version-script=$PWD/exports.map'" ;;
darwin) link=libexp4.dylib library=libexp4.$abi.dylib flags="-Wl,-install_name,@rpath/$library -Wl,-exported_symbol,_exp4_*" ;;
*) echo "the library builds on Linux and macOS only" >&2 && exit 1 ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -buildmode=c-shared -ldflags "-s -w -extldflags \"$flags\"" -o "$scratch/$library" .
version=$(go version -m "$scratch/$library" | awk '$1 == "mod" { print $3 }')
[[ $version == v* ]] || version=v0.0.0+unknown # outside a git checkout

mkdir -p "$prefix"/{include,lib/pkgconfig,share/doc/exp4/examples}
install -m 755 "$scratch/$library" "$prefix/lib"
ln -sf "$library" "$prefix/lib/$link"
sed "s/@VERSION@/${version#v}/" exp4.pc.in >"$prefix/lib/pkgconfig/exp4.pc"
install -m 644 exp4.h fortran/exp4.f90 "$prefix/include"
install -m 644 examples/* ../../python/examples/flame.py "$prefix/share/doc/exp4/examples"
install -m 644 ../../LICENSE ../../docs/{c,c-calls,device-memory,fortran}.md "$prefix/share/doc/exp4"
bash ../../scripts/notices . >"$prefix/share/doc/exp4/NOTICES"
