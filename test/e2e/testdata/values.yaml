# Several releases and their pods have to fit on a node of two cores. Each worker gets one thread.
operator: {resources: &small {requests: {cpu: 10m, memory: 64Mi}}}
minio: {resources: *small, volume: {size: 2Gi}}
nats: {resources: *small}
serve: {resources: *small}
worker: {resources: *small, trainResources: *small}
allow: {secrets: [hub-*]}
