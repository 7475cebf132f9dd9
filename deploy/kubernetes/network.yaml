# Whatever is not allowed here is refused.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: base
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/part-of: likewise }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 9090 }]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/part-of: likewise }
      ports: [{ port: 50051 }]
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 4318 }] # traces
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: gateway }
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }, { port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ingest
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: ingest }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, intent, topics] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: topics
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: topics }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, intent] }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: intent
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: intent }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: gateway }
      ports: [{ port: 50051 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: solver
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: solver }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [gateway, intent] }
      ports: [{ port: 50051 }]
---
# These two name only a port. Add `to` once you know where the servers are.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: database
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [gateway, ingest, topics, intent] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: broker
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [gateway, solver, worker] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 6379 }]
