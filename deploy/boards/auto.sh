#!/bin/sh
# Starts the agent on a Milk-V Duo S, and again whenever it fails. Install as /mnt/system/auto.sh,
# beside agent.pyz and robot.env. It returns at once, so that the board goes on booting.

# The board sources this file. So $0 may be another file, and the subshell keeps our names from it.
(
    trap '' HUP
    log=${TMPDIR:-/tmp}/storymotion-robot.log
    exec </dev/null >"$log" 2>&1
    for folder in "$(dirname "$0")" /mnt/data /mnt/system; do
        [ -f "$folder/robot.env" ] && break
    done
    if [ ! -f "$folder/robot.env" ]; then
        echo "There is no robot.env in /mnt/data or /mnt/system."
        exit 1
    fi
    # robot.env may have been saved on Windows, with CRLF and a BOM.
    set -a
    eval "$(tr -d '\r' <"$folder/robot.env" | sed "1s/^$(printf '\357\273\277')//")"
    set +a
    eval "set -- $ROBOT_OPTIONS"
    # The journal is on the card: /tmp would forget it in a power cut.
    until python3 "$folder/agent.pyz" --url "$ROBOT_URL" --id "$ROBOT_ID" \
        --journal "$folder/robot.journal" "$@" >"$log" 2>&1; do
        cp "$log" "$log.previous"
        sleep 3
    done
) &
