# Sourced by node: the network, cgroups and mounts that keep the node apart from its host.
# shellcheck shell=bash disable=SC2154

make_network() {
	ip netns add "$name"
	ip -n "$name" link set lo up
	ip -n "$name" link add cni0 address 02:00:00:00:00:01 type bridge
	ip -n "$name" address add "$address/24" dev cni0
	ip -n "$name" link set cni0 up
	ip -n "$name" route add "$services" dev cni0
}

unified_cgroups() {
	[[ -e /sys/fs/cgroup/cgroup.controllers ]]
}

# Version 1 lets the node's cgroups lie below the caller's, so that pods stay inside the caller's limits.
# Version 2 gives no controllers to the children of a cgroup that has processes, so there they lie at the top.
cgroup_folders() {
	local controllers path
	if unified_cgroups; then
		echo "/sys/fs/cgroup/$name"
		return
	fi
	while IFS=: read -r _ controllers path; do
		controllers=${controllers#name=}
		echo "/sys/fs/cgroup/${controllers:-unified}${path%/}/$name"
	done </proc/self/cgroup
}

make_cgroups() {
	local dir file
	cgroup_folders >"$state/cgroups"
	while read -r dir; do
		mkdir -p "$dir/system"
		[[ $dir == /sys/fs/cgroup/cpuset/* ]] || continue
		for file in cpuset.cpus cpuset.mems; do
			tee "$dir/$file" <"$dir/../$file" >/dev/null
			tee "$dir/system/$file" <"$dir/$file" >/dev/null
		done
	done <"$state/cgroups"
}

# join_cgroups CHILD moves the calling shell.
join_cgroups() {
	local dir
	while read -r dir; do
		echo "$BASHPID" >"$dir/$1/cgroup.procs"
	done <"$state/cgroups"
}

remove_cgroup() {
	[[ ! -d $1 ]] || find "$1" -depth -type d -exec rmdir {} +
}

remove_cgroups() {
	local dir
	[[ -e $state/cgroups ]] || return 0
	while read -r dir; do
		await "$dir to empty" remove_cgroup "$dir"
	done <"$state/cgroups"
}

mount_cgroups() {
	local controllers dir
	if unified_cgroups; then
		mount -t sysfs -o ro sysfs /sys
		mount -t cgroup2 cgroup2 /sys/fs/cgroup
		return
	fi
	mount -t sysfs -o ro sysfs /sys 2>/dev/null || { mount -t sysfs sysfs /sys && mount -o remount,bind,ro /sys; }
	mount -t tmpfs tmpfs /sys/fs/cgroup
	while IFS=: read -r _ controllers _; do
		dir=/sys/fs/cgroup/${controllers#name=}
		case $controllers in
		"") mount --mkdir -t cgroup2 cgroup2 "${dir}unified" ;;
		name=*) mount --mkdir -t cgroup -o "none,$controllers" cgroup "$dir" ;;
		*) mount --mkdir -t cgroup -o "$controllers" cgroup "$dir" ;;
		esac
	done </proc/self/cgroup
}

# Empties the top of a version 2 tree, which can then hand its controllers down to the kubelet's cgroups.
delegate_controllers() {
	local dir pid
	unified_cgroups || return 0
	dir=$(<"$state/cgroups")
	for pid in $(<"$dir/cgroup.procs"); do
		echo "$pid" >"$dir/system/cgroup.procs"
	done
	sed 's/[^ ]\+/+&/g' "$dir/cgroup.controllers" >"$dir/cgroup.subtree_control"
}

# cover FILE shows its input in the place of FILE.
cover() {
	local copy=$state/cover${1//\//-}
	cat >"$copy"
	mount --bind "$copy" "$1"
}

# The kubelet would change these settings for the whole machine. It is denied that, and shown the values it wants.
protect_kernel_settings() {
	local dir
	for dir in /proc/sys/{vm,kernel}; do
		mount --bind -o ro "$dir" "$dir"
	done
	cover /proc/sys/vm/overcommit_memory <<<1
	cover /proc/sys/kernel/panic <<<10
	cover /proc/sys/kernel/panic_on_oops <<<1
}

# Runs as the first process of the new namespaces. The host sees none of these mounts.
isolate() {
	hostname node
	cover /etc/resolv.conf <<<"nameserver 127.0.0.1"
	cover /etc/hosts <<<"127.0.0.1 localhost"$'\n'"$address node"
	mount --bind "$debian/ld.so.cache" /etc/ld.so.cache
	mount -t tmpfs tmpfs /run
	mount --bind "$state/lib" /var/lib
	mount --bind "$state/log" /var/log
	mount --bind "$state/tmp" /var/tmp
	mount_cgroups
	protect_kernel_settings
	mount --make-rshared /
	# Both belong to the network namespace.
	echo 1 | tee /proc/sys/net/{ipv4/ip_forward,bridge/bridge-nf-call-iptables} >/dev/null
	touch "$state/isolated"
	exec "$debian/usr/bin/catatonit" -P
}
