#!/usr/bin/env bash
# Run a command beside a one-node Slurm that listens on loopback only:
#   tests/workflow/one-node-slurm.sh .venv/bin/pytest tests/workflow -k slurm
# Needs root and Debian's slurm-wlm and munge. Meant for a container, since it writes /etc/slurm/slurm.conf.
set -euo pipefail

config=/etc/slurm/slurm.conf  # the executor plugin ignores SLURM_CONF
if [ -e $config ]; then
  echo "$config exists, so this machine has a Slurm of its own." >&2
  exit 1
fi
scratch=$(mktemp -d)
daemons=()
stop() {
  scancel --user root || true
  kill "${daemons[@]}" || true
  wait
  rm -rf $config "$scratch"
}
trap stop EXIT

chmod 755 "$scratch"
mkdir -p "$scratch"/{state,spool} "$(dirname $config)"
printf '%s\n' > $config \
  ClusterName=labelgrove 'SlurmctldHost=localhost(127.0.0.1)' CommunicationParameters=NoInAddrAny,NoCtldInAddrAny \
  SlurmUser=root AuthType=auth/munge "AuthInfo=socket=$scratch/munge.sock" \
  "StateSaveLocation=$scratch/state" "SlurmdSpoolDir=$scratch/spool" \
  "SlurmctldPidFile=$scratch/slurmctld.pid" "SlurmdPidFile=$scratch/slurmd.pid" \
  ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none MailProg=/bin/true \
  SelectType=select/cons_tres SelectTypeParameters=CR_CPU SchedulerParameters=batch_sched_delay=0 \
  SlurmdParameters=config_overrides ReturnToService=2 \
  'NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000' \
  'PartitionName=main Nodes=localhost Default=YES State=UP'

daemon() {
  "$@" >> "$scratch/daemons.log" 2>&1 &
  daemons+=($!)
}
await() {
  for _ in {1..60}; do
    eval "$1" && return
    sleep 1
  done
  cat "$scratch/daemons.log" >&2
  exit 1
}
mungekey --create --keyfile "$scratch/munge.key"
daemon munged --foreground --key-file "$scratch/munge.key" --socket "$scratch/munge.sock" \
  --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed"
await "[ -S $scratch/munge.sock ]"
daemon slurmctld -D
daemon slurmd -D -N localhost
await "sinfo --noheader --format %t 2> /dev/null | grep -qx idle"

LABELGROVE_TEST_SLURM=1 "$@"
