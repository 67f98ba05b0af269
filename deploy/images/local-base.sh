#!/usr/bin/env bash
# Makes a base image from this machine's JDK and C library, for building with no registry. It has no shell.
# Usage: local-base.sh FILE.tar, and then -Dimage.base=tar://FILE.tar
set -euo pipefail

archive=$(realpath -m "$1")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$stage"

modules=java.se,jdk.crypto.ec,jdk.jfr,jdk.management,jdk.naming.dns,jdk.net,jdk.security.auth,jdk.security.jgss,jdk.unsupported,jdk.zipfs
jlink --add-modules "$modules" --no-man-pages --no-header-files --output root/java

# The JVM's own libraries, and those that native code in jars is linked against.
libraries=$(ldd root/java/bin/java root/java/lib/server/libjvm.so root/java/lib/libzip.so | awk '/\/lib/ && !/root\/java/ { print $(NF-1) }')
libraries+=" $(ldconfig -p | awk '$1 ~ /^lib(pthread|dl|rt)\.so\.[0-9]$/ { print $NF }')"
for library in $libraries; do install -D "$library" "root$library"; done

mkdir -p root/{etc,proc,dev} && mkdir -m 1777 root/tmp
echo 'nobody:x:65534:65534::/tmp:' >root/etc/passwd
echo '127.0.0.1 localhost' >root/etc/hosts

tar --create --file layer.tar --owner 0 --group 0 --directory root .
architecture=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
printf '{"os":"linux","architecture":"%s","config":{"Env":["PATH=/java/bin"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
  "$architecture" "$(sha256sum <layer.tar | head -c 64)" >image.json
printf '[{"Config":"image.json","Layers":["layer.tar"],"RepoTags":["tidewatch/base:local"]}]' >manifest.json
tar --create --file "$archive" manifest.json image.json layer.tar
