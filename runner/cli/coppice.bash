# Bash completion for coppice. The program itself lists the candidates, so this never goes out of date.

_coppice() {
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _coppice coppice
