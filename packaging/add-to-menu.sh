#!/bin/sh
# Put the app in this folder into the desktop's menu, for this user. Run it again after a move.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/camgui.desktop"
    printf 'Exec="%s/camgui" %%f\nIcon=%s/camgui.svg\n' "$here" "$here"
} > "$menu/camgui.desktop"
echo "Added $menu/camgui.desktop"
