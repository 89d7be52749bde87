#!/bin/sh
# A scripted agent: agent.sh <red> <green> <review> [ids to send back once]. Latencies are in seconds.
# It is a shell script so that its own start-up does not count as the engine's time.
id=$GREENLIT_TASK
name=t$(echo "$id" | tr -c 'A-Za-z0-9\n' _)
wait_for() { [ "$1" = 0 ] || sleep "$1"; }
case "$GREENLIT_PHASE" in
  red)
    wait_for "$1"
    echo none >"src/$name"
    echo "$name" >"checks/$name"
    echo "{\"status\":\"done\",\"summary\":\"Test $id\",\"tests\":[{\"file\":\"checks/$name\",\"name\":\"$name\"}]}"
    ;;
  green | fix)
    wait_for "$2"
    echo "$name" >"src/$name"
    [ "$GREENLIT_PHASE" = green ] || echo mended >>"src/$name"
    echo "{\"status\":\"done\",\"summary\":\"Write $id\"}"
    ;;
  *)
    wait_for "$3"
    case "$GREENLIT_ROLE,$4," in
      quality-reviewer*",$id,"*) grep -q mended "src/$name" || finding="{\"severity\":\"important\",\"message\":\"Mend it\",\"plane\":\"A\",\"evidence\":\"src/$name:1\"}" ;;
    esac
    echo "{\"verdict\":\"approved\",\"criteria\":[{\"text\":\"It does\",\"status\":\"PASS\",\"evidence\":\"test.sh:1\"}],\"findings\":[$finding]}"
    ;;
esac
