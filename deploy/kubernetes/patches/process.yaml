# What every service and the workers share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app.kubernetes.io/part-of: likewise }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9090" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      volumes:
        - { name: tmp, emptyDir: {} }
      containers:
        - name: likewise
          image: likewise
          envFrom:
            - configMapRef: { name: likewise }
          env:
            - name: LIKEWISE_SERVICE_TOKEN
              valueFrom: { secretKeyRef: { name: likewise, key: LIKEWISE_SERVICE_TOKEN } }
            - name: LIKEWISE_OTHER_SERVICE_TOKEN
              valueFrom: { secretKeyRef: { name: likewise, key: LIKEWISE_OTHER_SERVICE_TOKEN, optional: true } }
            # Otherwise pools of threads and processes are sized for the whole node.
            - name: PYTHON_CPU_COUNT
              valueFrom: { resourceFieldRef: { resource: requests.cpu } }
          ports:
            - { name: metrics, containerPort: 9090 }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
