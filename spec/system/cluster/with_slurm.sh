#!/bin/sh
# Runs a command beside a one-node Slurm, and stops the daemons. All of it is in a network namespace
# that has only loopback, so it can't meet a real cluster. As many sites do, it requires a time limit.
set -eu

if [ -z "${TALUS_IN_NAMESPACE:-}" ]; then
  if [ "$(id -u)" != 0 ]; then
    echo "A Slurm node has to run as root; try: sudo make test-cluster" >&2
    exit 1
  fi
  TALUS_IN_NAMESPACE=1 exec unshare --net --uts sh "$0" "$@"
fi

scratch=$(mktemp -d)
chmod 755 "$scratch" # munged wants the way to its socket open.
daemons=
stop() {
  scancel --user=root 2>/dev/null || true
  # shellcheck disable=SC2086 # The numbers are to be split.
  kill $daemons 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap stop EXIT
trap 'exit 130' INT TERM

await() {
  for _ in $(seq 150); do
    if eval "$1" 2>/dev/null; then return; fi
    sleep 0.2
  done
  echo "Slurm did not start: $1" >&2
  tail -n 20 "$scratch"/*.log >&2
  exit 1
}

# Names don't resolve without these.
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF="$scratch/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge/socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
JobSubmitPlugins=require_timelimit
Licenses=seat:9
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000 Features=fast,new
PartitionName=test Nodes=localhost Default=YES State=UP
PartitionName=other Nodes=localhost State=UP
CONF

mkdir "$scratch/state" "$scratch/spool" "$scratch/munge"
mungekey --create --keyfile="$scratch/munge/key"
munged --foreground --origin=127.0.0.1 --key-file="$scratch/munge/key" --socket="$scratch/munge/socket" \
  --pid-file="$scratch/munge/pid" --seed-file="$scratch/munge/seed" >"$scratch/munged.log" 2>&1 &
daemons=$!
await '[ -S "$scratch/munge/socket" ]'
slurmctld -D -c >"$scratch/slurmctld.log" 2>&1 &
daemons="$daemons $!"
slurmd -D -N localhost >"$scratch/slurmd.log" 2>&1 &
daemons="$daemons $!"
await '[ "$(sinfo --noheader --format=%T)" = idle ]'

"$@"
