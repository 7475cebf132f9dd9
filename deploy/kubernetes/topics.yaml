apiVersion: apps/v1
kind: Deployment
metadata:
  name: topics
spec:
  replicas: 1
  selector:
    matchLabels: { app.kubernetes.io/name: topics }
  template:
    metadata:
      labels: { app.kubernetes.io/name: topics }
    spec:
      containers:
        - name: likewise
          command: [likewise, service, topics, --host, 0.0.0.0, --port, "50051", --metrics-port, "9090"]
          ports:
            - { name: grpc, containerPort: 50051 }
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            timeoutSeconds: 5
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 3Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: topics
spec:
  # Callers learn every pod's address, watch its health themselves, and take the healthy ones in turn.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: topics }
  ports:
    - { name: grpc, port: 50051 }
