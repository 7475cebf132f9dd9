apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/name: gateway }
    spec:
      containers:
        - name: likewise
          command: [likewise, service, gateway, --host, 0.0.0.0, --port, "8080", --metrics-port, "9090"]
          env:
            - name: LIKEWISE_ADMIN_KEY
              valueFrom: { secretKeyRef: { name: likewise, key: LIKEWISE_ADMIN_KEY, optional: true } }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: grpc, containerPort: 50051 }
          # Not /readyz: an outage behind the gateway would take every replica out, and callers would get no 503.
          readinessProbe:
            tcpSocket: { port: http }
            periodSeconds: 5
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] } # until the proxies have stopped sending
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: { app.kubernetes.io/name: gateway }
  ports:
    - { name: http, port: 8080 }
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: gateway }
