#!/bin/sh
# Runs the link command in its arguments, and has it keep each library that holds a property, a set-up or
# settings. Nothing refers to those, so the linker would drop them. So it would a shared library that has main().

registers=' U _ZN7coppice6detail(8Property|4Hook|11OwnSettings)C'
kept=
for word; do
  shift
  case $word in
    -* | *libcoppice.a | *libcoppice_main.a | *libcoppice_adapter.a) ;;
    *.so | *.so.*)
      if nm -D "$word" 2>/dev/null | grep -qE "$registers| T main$"; then
        set -- "$@" -Wl,--push-state,--no-as-needed "$word" -Wl,--pop-state
        continue
      fi
      ;;
    *.a)
      if nm -u "$word" 2>/dev/null | grep -qE "$registers"; then
        # An archive may come twice, and an original may follow its twin.
        contents=$(nm "$word" 2>/dev/null | grep -oE '^.*:$|_Z.*16coppice_propertyE$' | sort -u | cksum)
        case $kept in
          *"[$contents]"*) ;;
          *)
            kept="${kept}[$contents]"
            set -- "$@" -Wl,--push-state,--whole-archive "$word" -Wl,--pop-state
            continue
            ;;
        esac
      fi
      ;;
  esac
  set -- "$@" "$word"
done
exec "$@"
