# What the server's and the worker's pods share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      # A Service named souk would otherwise add SOUK_* variables of its own.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      # Longer than a server's pause and its 20 seconds for the requests under way.
      terminationGracePeriodSeconds: 40
      initContainers:
        # Safe when several pods start at once.
        - name: migrate
          image: souk
          args: [migrate]
          envFrom:
            - configMapRef:
                name: souk
            - secretRef:
                name: souk
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      containers:
        - name: souk
          image: souk
          envFrom:
            - configMapRef:
                name: souk
            - secretRef:
                name: souk
          ports:
            - name: metrics
              containerPort: 9464
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: models
              mountPath: /var/cache/souk
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: models
          emptyDir: {}
        # Imports sort their rows on disk.
        - name: tmp
          emptyDir: {}
