# Sourced by node: starts Kubernetes. All of this runs inside the node's namespaces.
# shellcheck shell=bash disable=SC2154

# There is no provisioner, so claims take these ready volumes, each once.
volumes=40

start() {
	setsid "$@" </dev/null &>"/var/log/$1.log" &
}

# certificate NAME SUBJECT OPTION...
certificate() {
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
		-keyout "$1.key" -out "$1.crt" -subj "$2" "${@:3}" 2>/dev/null
}

# identity NAME SUBJECT [ADDRESSES] writes a certificate and a kubeconfig that uses it.
identity() {
	certificate "$1" "$2" -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE ${3:+-addext "subjectAltName=$3"}
	cat >"$1.conf" <<-EOF
		apiVersion: v1
		kind: Config
		current-context: node
		contexts: [{name: node, context: {cluster: node, user: $1}}]
		clusters: [{name: node, cluster: {server: "https://$address:6443", certificate-authority: $inside/ca.crt}}]
		users: [{name: $1, user: {client-certificate: $inside/$1.crt, client-key: $inside/$1.key}}]
	EOF
}

make_identities() {
	local part
	certificate ca /CN=ca
	certificate tokens /CN=tokens
	identity api /CN=api "IP:$address,IP:10.96.0.1,DNS:kubernetes.default.svc"
	identity admin /O=system:masters/CN=admin
	identity kubelet /O=system:nodes/CN=system:node:node "IP:$address,DNS:node"
	for part in controller-manager scheduler proxy; do
		identity "$part" "/CN=system:kube-$part"
	done
}

start_control_plane() {
	umask 077
	cp -r "$hack/node/config" "$inside"
	cd "$inside"
	ln -s "$runtime/lib/cni" plugins
	make_identities
	umask 022
	start containerd --config containerd.toml
	start etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379
	start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$address" \
		--service-cluster-ip-range "$services" --authorization-mode Node,RBAC \
		--enable-admission-plugins OwnerReferencesPermissionEnforcement \
		--tls-cert-file api.crt --tls-private-key-file api.key --client-ca-file ca.crt \
		--service-account-key-file tokens.crt --service-account-signing-key-file tokens.key \
		--service-account-issuer https://kubernetes.default.svc --kubelet-preferred-address-types InternalIP \
		--kubelet-client-certificate admin.crt --kubelet-client-key admin.key --kubelet-certificate-authority ca.crt
	await containerd ctr version
}

local_volumes() {
	local i
	for i in $(seq "$volumes"); do
		mkdir -p "volumes/$i"
		cat <<-EOF
			---
			apiVersion: v1
			kind: PersistentVolume
			metadata: {name: local-$i}
			spec: {storageClassName: local, capacity: {storage: 100Gi}, accessModes: [ReadWriteOnce], local: {path: $inside/volumes/$i},
			  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: Exists}]}]}}}
		EOF
	done
}

start_node() {
	cd "$inside"
	await "the API server" kubectl get --raw /readyz
	start kube-controller-manager --kubeconfig controller-manager.conf --leader-elect=false --secure-port 0 \
		--use-service-account-credentials --service-account-private-key-file tokens.key --root-ca-file ca.crt \
		--flex-volume-plugin-dir "$inside/flex" --pvclaimbinder-sync-period 2s
	start kube-scheduler --kubeconfig scheduler.conf --leader-elect=false --secure-port 0
	# A host that is itself a container may not raise its limit.
	start kubelet --config kubelet.yaml --kubeconfig kubelet.conf --node-ip "$address" --max-open-files "$(ulimit -Hn)"
	await "the kubelet" kubectl get node node
	start kube-proxy --kubeconfig proxy.conf --cluster-cidr "$pods" --conntrack-max-per-core 0 --oom-score-adj 0
	local_volumes | kubectl create --filename addons.yaml --filename - >/dev/null
	await "the cluster's DNS" kubectl --namespace kube-system rollout status deployment/coredns --timeout 30s
}
