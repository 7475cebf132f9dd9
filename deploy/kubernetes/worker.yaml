apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: worker }
    spec:
      containers:
        - name: likewise
          command: [likewise, worker, --host, 0.0.0.0, --metrics-port, "9090"]
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: { name: worker }
  minReplicaCount: 1 # with no worker alive nothing is queued, so nothing would ever wake one
  maxReplicaCount: 16
  pollingInterval: 5
  # To be fair to others, a tenant queues at most two tasks for each worker, so a higher target would never be passed.
  triggers:
    - type: redis
      metadata: { listName: likewise-solver, listLength: "1" }
      authenticationRef: { name: redis }
    - type: redis
      metadata: { listName: likewise-solver-jobs, listLength: "1" }
      authenticationRef: { name: redis }
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: redis
spec:
  secretTargetRef:
    - { parameter: address, name: likewise, key: REDIS_ADDRESS }
    - { parameter: password, name: likewise, key: REDIS_PASSWORD }
