apiVersion: apps/v1
kind: Deployment
metadata:
  name: solver
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: solver }
  template:
    metadata:
      labels: { app.kubernetes.io/name: solver }
    spec:
      containers:
        - name: likewise
          command: [likewise, service, solver, --host, 0.0.0.0, --port, "50051", --metrics-port, "9090"]
          ports:
            - { name: grpc, containerPort: 50051 }
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 4Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: solver
spec:
  # Callers learn every pod's address, watch its health themselves, and take the healthy ones in turn.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: solver }
  ports:
    - { name: grpc, port: 50051 }
