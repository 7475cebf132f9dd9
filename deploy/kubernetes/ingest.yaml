apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: ingest }
  template:
    metadata:
      labels: { app.kubernetes.io/name: ingest }
    spec:
      containers:
        - name: likewise
          command: [likewise, service, ingest, --host, 0.0.0.0, --port, "50051", --metrics-port, "9090"]
          ports:
            - { name: grpc, containerPort: 50051 }
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "250m", memory: 1Gi }
            # 2Gi for the service, and as much for each of its processes: one core has four readers and one scanner.
            limits: { memory: 12Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: ingest
spec:
  # Callers learn every pod's address, watch its health themselves, and take the healthy ones in turn.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: ingest }
  ports:
    - { name: grpc, port: 50051 }
