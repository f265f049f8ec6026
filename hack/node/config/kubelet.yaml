apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
resolvConf: ""
clusterDNS: [10.96.0.10]
clusterDomain: cluster.local
tlsCertFile: kubelet.crt
tlsPrivateKeyFile: kubelet.key
authentication: {x509: {clientCAFile: ca.crt}}
volumePluginDir: /var/lib/node/flex
imageGCHighThresholdPercent: 100 # an image cannot be pulled again
evictionHard: {memory.available: 100Mi, nodefs.available: 200Mi, imagefs.available: 200Mi}
nodeStatusUpdateFrequency: 2s # so that advertised GPUs soon count
crashLoopBackOff: {maxContainerRestartPeriod: 2s}
featureGates: {KubeletCrashLoopBackOffMax: true}
