# For those that use Redis.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: likewise
          env:
            - name: LIKEWISE_BROKER_URL
              valueFrom: { secretKeyRef: { name: likewise, key: LIKEWISE_BROKER_URL } }
