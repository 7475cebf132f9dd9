# For the services that own tables. Migrating is safe from many pods at once, and does nothing if there is no need.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      initContainers:
        - name: migrate
          image: likewise
          command: [likewise, migrate]
          env:
            - name: LIKEWISE_DATABASE_URL
              valueFrom: { secretKeyRef: { name: likewise, key: LIKEWISE_DATABASE_URL } }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      containers:
        - name: likewise
          env:
            - name: LIKEWISE_DATABASE_URL
              valueFrom: { secretKeyRef: { name: likewise, key: LIKEWISE_DATABASE_URL } }
