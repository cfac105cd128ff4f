# shellcheck shell=bash
# Completion for bash. It reads the program's help, and so knows every command, verb, option and choice.
_terrablock() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} topic=("${COMP_WORDS[1]}") script
    if ((COMP_CWORD == 1)) && [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W '--help --version' -- "$word")
        return
    elif ((COMP_CWORD == 1)) || [[ ${topic[0]} == help ]]; then
        topic=()
        script='s/^  ([a-z]+) .*/\1/p'
    elif [[ $word == -* ]]; then
        script='s/^  (-., )?(--[a-z-]+).*/\2/p'
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        script="s/^  $before ([a-z|-]+) .*/\\1/p"
    elif ((COMP_CWORD == 3)); then
        script='s/^(Usage:| ) +terrablock [a-z]+ DIR \[?([a-z|]+).*/\2/p'
    fi
    mapfile -t COMPREPLY < <("$1" "${topic[@]}" --help 2>/dev/null | sed -n -E "${script:-}" | tr '|' '\n' |
        while read -r choice; do [[ $choice != "$word"* ]] || echo "$choice"; done)
}
complete -o default -F _terrablock terrablock
