---
apiVersion: "lading.dev/v1alpha1"
kind: "AutoLoad"
metadata:
  annotations:
    lading.dev/run: "again"
  creationTimestamp: "2026-05-01T10:01:00Z"
  generation: 1
  name: "sales"
  namespace: "test"
  uid: "uid-of-9ed083b1"
spec:
  root: "/data"
  claimName: "data"
  domains:
  - "sales"
  tables:
  - "sales.orders"
  transforms:
  - "finance.*"
  loader: "native"
  afterLoad: "keep"
  onChange: "replace"
  options:
    region: "007"
  clean: true
  connection:
    type: "jdbc"
    options:
      url: "jdbc:postgresql://warehouse/analytics"
    secretOptions:
      password:
        name: "warehouse"
        key: "password"
  metadataFrom:
  - configMap: "tables"
    path: "load/sales"
  schedule: "0 * * * *"
  timeZone: "Europe/Paris"
  suspend: false
  retries: 1
  pod:
    serviceAccountName: "loader"
    resources:
      requests:
        memory: "2Gi"
      limits: {}
    nodeSelector: {}
    tolerations: []
    labels: {}
    annotations: {}
    env: []
status:
  observedGeneration: 1
  conditions:
  - type: "Ready"
    status: "True"
    reason: "Scheduled"
    message: "Runs start on schedule."
    observedGeneration: 1
    lastTransitionTime: "2026-05-01T10:01:00Z"
  - type: "LastRunSucceeded"
    status: "False"
    reason: "FileRefused"
    message: "Run sales-run2-80576551 failed. orders.csv was refused."
    observedGeneration: 1
    lastTransitionTime: "2026-05-01T11:01:02Z"
  nextScheduleTime: "2026-05-01T12:00:00Z"
  lastScheduleTime: "2026-05-01T11:00:00Z"
  lastSuccessTime: "2026-05-01T11:01:01Z"
  lastRunRequest: "again"
  cleanedGeneration: 1
  runs:
  - number: 2
    job: "sales-run2-80576551"
    trigger: "Request"
    generation: 1
    phase: "Failed"
    startTime: "2026-05-01T11:01:01Z"
    completionTime: "2026-05-01T11:01:02Z"
    cause:
      reason: "FileRefused"
      message: "orders.csv was refused."
    summary:
      filesLoaded: 0
      filesRefused: 0
      filesWaiting: 0
      rowsLoaded: 0
      rowsRejected: 0
      schemaChangeCount: 0
      schemaChanges: []
      tasksSucceeded: 0
      tasksFailed: 0
      tasks: []
      error: "orders.csv was refused."
  - number: 1
    job: "sales-202605011100-80576551"
    trigger: "Schedule"
    scheduledTime: "2026-05-01T11:00:00Z"
    generation: 1
    phase: "Succeeded"
    startTime: "2026-05-01T11:01:00Z"
    completionTime: "2026-05-01T11:01:01Z"
    summary:
      filesLoaded: 1
      filesRefused: 0
      filesWaiting: 0
      rowsLoaded: 5
      rowsRejected: 0
      schemaChangeCount: 0
      schemaChanges: []
      tasksSucceeded: 0
      tasksFailed: 0
      tasks: []
