# Sourced after lib.sh: fetches the node's programs into the cache. Nothing is installed on the host.
# shellcheck shell=bash disable=SC2154,SC2034

debian_packages=(buildah catatonit conntrack containerd debootstrap iptables)
libraries=usr/lib/$(uname -m)-linux-gnu

# Unpacks the packages, and those of their dependencies that the host lacks.
fill_debian() {
	local deb missing
	mkdir -p "$1/downloads" "$1/links"
	apt-get update -qq || true # one broken source need not stop the others
	missing=$(apt-get install --simulate --no-install-recommends "${debian_packages[@]}" | awk '/^Inst/ {print $2}')
	# shellcheck disable=SC2086
	(cd "$1/downloads" && apt-get download -qq -o APT::Sandbox::User=root "${debian_packages[@]}" $missing)
	for deb in "$1"/downloads/*.deb; do
		dpkg --extract "$deb" "$1"
	done
	rm -r "$1/downloads"
	# Mounted over the host's, it lets the programs find their libraries even when started with an empty environment.
	/sbin/ldconfig -X -i -C "$1/ld.so.cache" "$1/$libraries"
	for name in ip{,6}tables{,-save,-restore}; do
		ln -s ../usr/sbin/xtables-nft-multi "$1/links/$name"
	done
}

((EUID == 0)) || die "a node needs root: use sudo, or run 'make e2e CLUSTER=current' on a cluster that you have"
need apt-get "the node takes containerd and buildah from Debian's packages; elsewhere run 'make e2e CLUSTER=current'"
[[ -n $conda ]] || die "the node takes Kubernetes from conda-forge: install micromamba, or run 'make e2e CLUSTER=current'"
need ip "install it, for example with 'apt install iproute2'"
need openssl "install it, for example with 'apt install openssl'"

kubernetes=$(kubernetes_folder)
runtime=$(cached "runc-$runc_version-cni-$cni_plugins_version-coredns-$coredns_version" from_conda \
	"runc=$runc_version" "cni-plugins=$cni_plugins_version" "coredns=$coredns_version")
debian=$(cached "debian-$(IFS=- && echo "${debian_packages[*]}")" fill_debian)
node_path=$debian/links:$kubernetes/bin:$runtime/bin:$debian/usr/bin:$debian/usr/sbin:$PATH:/usr/sbin:/sbin
