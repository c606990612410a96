# shellcheck shell=bash
# Completion for layerscope. Commands and options come from its help, so they are never stale.

_layerscope() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} words=
    case $previous in
    --format) words=$("$program" formats --csv --columns id | tail -n +2) ;;
    --group-by)
        words='auto type workload module class'
        [[ " ${COMP_WORDS[*]:1:2} " == *' diff '* ]] && words+=' none kernel'
        ;;
    --gate) words='layers step memory' ;;
    --metric) words='latency throughput per-sample throughput-latency memory' ;;
    --axes) words='auto linear log-x log' ;;
    --assume) words='fast-loader graphs no-sync overlap no-straggler' ;;
    --fix)
        words='loader graphs host-code no-sync async-copy allocator tensor-cores fused-attention
            fusion fused-optimizer align-shapes channels-last overlap straggler'
        ;;
    --path-by) words='kernel layer range function' ;;
    --phase) words='prefill decode mixed' ;;
    --measure) words='both gpu idle host' ;;
    --show) [[ " ${COMP_WORDS[*]:1:2} " == *' memory '* ]] && words='owners purposes flame segments' || words='costs tokens cache block' ;;
    --preset) words='slide column page' ;;
    --rank-by) words='time work-per-dollar work-per-joule' ;;
    --order) [[ " ${COMP_WORDS[*]:1:2} " == *' diff '* ]] && words='loss size' || words='time gap name' ;;
    --icicle) words='time flops parameters' ;;
    --first-trial | --second-trial) words=best ;;
    --color-by) words='auto time flops parameters roof-share type' ;;
    --against) words='trials time' ;;
    *)
        local commands
        commands=$("$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
        if [[ $current == -* ]]; then
            local asked=()
            grep -qxF -- "$command" <<<"$commands" && asked=("$command")
            words=$("$program" "${asked[@]}" --help | sed -nE 's/^  (-[a-z], )?(--[a-z-]+).*/\2/p')
        elif ((COMP_CWORD == 1)); then
            words=$commands
        elif [[ $command == chart ]] && ((COMP_CWORD == 2)); then
            words=$("$program" chart --help | sed -nE '1s/.* chart ([a-z|]+) .*/\1/p' | tr '|' ' ')
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where nothing matches, file names do.
complete -o default -F _layerscope layerscope
