#!/usr/bin/env bash
# Build and test camgui for Windows under Wine. Run it as root on Debian, with micromamba on PATH.
#
#   packaging/wine.sh              the checks and tests, then the installer, then a trial of it
#   packaging/wine.sh test|app     only `bootstrap.py test`, or only the installer and its trial
#   packaging/wine.sh run WORDS    any Windows command, in the copy of the project
#
# Wine and Windows' Python are kept in $CAMGUI_WINE. The installer is copied to dist/.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
home=${CAMGUI_WINE:-/var/tmp/camgui-wine}
debian=$home/debian
drive=$debian/root/.wine/drive_c

# Qt aborts under the Wine 8 of Debian 12, so Debian 13's runs in a folder of its own.
install_wine() {
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends debian-archive-keyring debootstrap rsync xauth xvfb
    [ -d "$debian/usr/lib/wine" ] ||
        debootstrap --variant=minbase --include=wine,wine64,fonts-dejavu-core trixie "$debian"
    cp /etc/resolv.conf /etc/hosts "$debian/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$debian/root/"
    chroot "$debian" sh -c 'apt-get update -qq && apt-get install -y -qq --no-install-recommends fonts-wine nsis'
    in_debian wine wineboot --init
    cp "$debian"/usr/share/fonts/truetype/dejavu/* "$drive/windows/Fonts/"
    # A crash would otherwise open a dialog and wait.
    in_debian wine reg add 'HKCU\Software\Wine\WineDbg' /v ShowCrashDialog /t REG_DWORD /d 0 /f
}

install_python() {
    micromamba create -q -y -r "$home/conda" -p "$drive/python" --platform win-64 -c conda-forge python=3.12
    # python.org's Python has this file, with the licences of the libraries that come with it.
    (cd "$home/conda/pkgs" && find . -path '*/info/licenses/*' -type f -exec tail -v -n +1 {} +) |
        sed -E 's#^==> .*/([^/]+)/info/licenses/#==> \1: #' > "$drive/python/LICENSE.txt"
    # numpy needs functions that Wine's own C library lacks.
    cp "$drive/python/ucrtbase.dll" "$drive/windows/system32/"
    # Wine starts a Linux program but does not wait for it, so this stand-in watches for its status.
    cat > "$drive/python/makensis.py" <<'END'
import pathlib, subprocess, sys, time
status = pathlib.Path("Z:/tmp/makensis-status")
status.unlink(missing_ok=True)
line = 'cd /root/.wine/drive_c/camgui; makensis "$@" > /tmp/makensis.log 2>&1'
line += '; echo $? > /tmp/status; mv /tmp/status /tmp/makensis-status'
subprocess.run(["cmd", "/c", "start", "/unix", "/bin/sh", "-c", line, "sh", *sys.argv[1:]])
while not status.exists():
    time.sleep(1)
print(pathlib.Path("Z:/tmp/makensis.log").read_text())
sys.exit(int(status.read_text()))
END
    printf '@python C:\\python\\makensis.py %%*\r\n' > "$drive/python/makensis.cmd"
}

# The mounts belong to this one command, and end with it. pip checks certificates with OpenSSL, as
# Wine lacks what its usual way needs.
in_debian() {
    mkdir -p /tmp/.X11-unix "$debian/tmp/.X11-unix"
    unshare --mount sh -c '
        for folder in proc sys dev tmp/.X11-unix; do mount --rbind "/$folder" "$0/$folder"; done
        exec chroot "$0" "$@"' "$debian" \
        env -i HOME=/root PATH=/usr/bin LANG=C.UTF-8 DISPLAY="${DISPLAY:-}" WINEDEBUG=-all \
        WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b' WINEPATH='C:\python;C:\python\Library\bin' \
        PIP_CERT='Z:\root\ca-certificates.crt' PIP_USE_DEPRECATED=legacy-certs \
        timeout 90m "$@"
}

# Through a pipe, since Wine's Python cannot use every kind of Linux stream.
windows() {
    true | in_debian env -C /root/.wine/drive_c/camgui wine "$@" 2>&1 | cat
}

if [ ! -e "$drive/python/makensis.cmd" ]; then
    command -v micromamba > /dev/null || { echo "This needs micromamba on PATH." >&2; exit 1; }
    install_wine
    install_python
fi
if [ -z "${DISPLAY:-}" ]; then
    exec xvfb-run --auto-servernum --server-args='-screen 0 1366x768x24 -ac' "$0" "$@"
fi
rsync -a --delete --exclude=.git --filter='-p __pycache__/' \
    --exclude-from="$project/.gitignore" "$project/" "$drive/camgui/"

step=${1:-all}
case $step in
    run) windows "${@:2}" ;;
    all | test) windows python 'packaging\bootstrap.py' test ;;&
    all | app)
        windows python 'packaging\bootstrap.py' app
        windows '.venv\Scripts\python.exe' 'packaging\check_installs.py' installer
        mkdir -p "$project/dist"
        cp "$drive"/camgui/dist/camgui-*-setup.exe "$project/dist/"
        ;;
    test) ;;
    *) sed -n '2,8s/^# \?//p' "$0"; exit 2 ;;
esac
