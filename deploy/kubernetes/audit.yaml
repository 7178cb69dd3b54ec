apiVersion: batch/v1
kind: CronJob
metadata:
  name: souk-audit
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # Another try would find the same faults.
      backoffLimit: 0
      # One that hangs would keep all later ones from starting.
      activeDeadlineSeconds: 21600
      template:
        metadata:
          labels:
            app.kubernetes.io/component: audit
        spec:
          restartPolicy: Never
          # A Service named souk would otherwise add SOUK_* variables of its own.
          enableServiceLinks: false
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: audit
              image: souk
              args: [audit]
              envFrom:
                - configMapRef:
                    name: souk
                - secretRef:
                    name: souk
              resources:
                requests:
                  cpu: 100m
                  memory: 64Mi
                limits:
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
