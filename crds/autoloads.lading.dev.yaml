# Generated from the Java model by: mvn test -Dtest=CrdTest -Dcrd.update
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  name: "autoloads.lading.dev"
spec:
  group: "lading.dev"
  names:
    kind: "AutoLoad"
    plural: "autoloads"
    singular: "autoload"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.schedule"
      name: "Schedule"
      priority: 0
      type: "string"
    - jsonPath: ".spec.suspend"
      name: "Suspend"
      priority: 0
      type: "boolean"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: "Ready"
      priority: 0
      type: "string"
    - jsonPath: ".status.runs[0].phase"
      name: "Status"
      priority: 0
      type: "string"
    - jsonPath: ".status.runs[0].summary.rowsLoaded"
      name: "Rows"
      priority: 0
      type: "integer"
    - jsonPath: ".status.runs[0].startTime"
      name: "Last run"
      priority: 0
      type: "date"
    - jsonPath: ".status.nextScheduleTime"
      name: "Next run"
      priority: 0
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      priority: 0
      type: "date"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: "Message"
      priority: 1
      type: "string"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "An AutoLoad infers the schema of the files that land in a folder\
          \ or a bucket, and loads every row into a warehouse exactly once. Each run\
          \ is a Job."
        properties:
          spec:
            description: "What to load, when, and in what kind of pod."
            properties:
              activeDeadlineSeconds:
                description: "Fail a run that has not ended after this many seconds,\
                  \ its retries and any wait for a node included. Default: 21600,\
                  \ six hours."
                maximum: 3.16224E7
                minimum: 1.0
                type: "integer"
              afterLoad:
                description: "What becomes of a file once its rows are committed.\
                  \ Default: archive."
                enum:
                - "archive"
                - "delete"
                - "keep"
                type: "string"
              claimName:
                description: "The PersistentVolumeClaim to mount at root."
                maxLength: 253
                pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                type: "string"
              clean:
                description: "Infer the tables that have new files again, once for\
                  \ each change of the spec."
                type: "boolean"
              connection:
                description: "The warehouse. Default: what the project says, else\
                  \ datasets/duckdb.db below root."
                properties:
                  options:
                    additionalProperties:
                      type: "string"
                    description: "The connection's options, such as url."
                    maxProperties: 100
                    type: "object"
                  secretOptions:
                    additionalProperties:
                      properties:
                        key:
                          description: "The key that holds the value."
                          maxLength: 253
                          pattern: "^[-._a-zA-Z0-9]+$"
                          type: "string"
                        name:
                          description: "The object's name."
                          maxLength: 253
                          pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                          type: "string"
                      required:
                      - "key"
                      - "name"
                      type: "object"
                    description: "Options whose values are in Secrets, such as password.\
                      \ They win over options."
                    maxProperties: 100
                    type: "object"
                  type:
                    description: "The kind of warehouse, such as duckdb."
                    maxLength: 64
                    minLength: 1
                    type: "string"
                required:
                - "type"
                type: "object"
              domains:
                description: "The domains to load. Default: all."
                items:
                  type: "string"
                maxItems: 1000
                type: "array"
              failedJobsHistoryLimit:
                description: "How many Jobs of runs that failed to keep. Default:\
                  \ 1."
                maximum: 100.0
                minimum: 0.0
                type: "integer"
              incoming:
                description: "Where files land, with a folder for each domain: a path\
                  \ below root, or a bucket's URL. Default: what the project says,\
                  \ else datasets/incoming below root."
                maxLength: 1024
                minLength: 1
                type: "string"
              loader:
                description: "Who reads the files, unless a domain or a table says\
                  \ otherwise. The embedded and spark loaders check each value and\
                  \ set bad rows aside. With native, the warehouse reads the files\
                  \ and a bad value refuses its file."
                enum:
                - "embedded"
                - "native"
                - "spark"
                type: "string"
              metadataFrom:
                description: "ConfigMaps that hold project, domain or table YAML.\
                  \ It wins over the YAML below root."
                items:
                  properties:
                    configMap:
                      description: "The ConfigMap's name. Each of its keys is a file's\
                        \ name."
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                      type: "string"
                    path:
                      description: "The folder below metadata that the files belong\
                        \ in, such as load/sales. Default: metadata itself, as for\
                        \ application.sl.yml."
                      maxLength: 253
                      pattern: "^[^./:][^/:]*(/[^./:][^/:]*)*$"
                      type: "string"
                  required:
                  - "configMap"
                  type: "object"
                maxItems: 100
                type: "array"
              onChange:
                description: "What an APPEND table does with a path that was loaded\
                  \ before and now has other bytes. Default for an inferred table:\
                  \ refuse."
                enum:
                - "append"
                - "refuse"
                - "replace"
                type: "string"
              options:
                additionalProperties:
                  type: "string"
                description: "Variables for the project's YAML. They win over its\
                  \ env files."
                maxProperties: 100
                type: "object"
              pod:
                description: "Settings for the pod of each run."
                properties:
                  annotations:
                    additionalProperties:
                      type: "string"
                    description: "Annotations for the pod."
                    maxProperties: 64
                    type: "object"
                  env:
                    description: "Environment variables, which the project's YAML\
                      \ can refer to."
                    items:
                      properties:
                        name:
                          description: "The variable's name."
                          maxLength: 253
                          pattern: "^[-._a-zA-Z][-._a-zA-Z0-9]*$"
                          type: "string"
                        value:
                          description: "Its value."
                          type: "string"
                        valueFrom:
                          description: "Where its value is."
                          properties:
                            configMapKeyRef:
                              description: "A key of a ConfigMap."
                              properties:
                                key:
                                  description: "The key that holds the value."
                                  maxLength: 253
                                  pattern: "^[-._a-zA-Z0-9]+$"
                                  type: "string"
                                name:
                                  description: "The object's name."
                                  maxLength: 253
                                  pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                                  type: "string"
                              required:
                              - "key"
                              - "name"
                              type: "object"
                            secretKeyRef:
                              description: "A key of a Secret."
                              properties:
                                key:
                                  description: "The key that holds the value."
                                  maxLength: 253
                                  pattern: "^[-._a-zA-Z0-9]+$"
                                  type: "string"
                                name:
                                  description: "The object's name."
                                  maxLength: 253
                                  pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                                  type: "string"
                              required:
                              - "key"
                              - "name"
                              type: "object"
                          type: "object"
                          x-kubernetes-validations:
                          - message: "give either secretKeyRef or configMapKeyRef"
                            rule: "has(self.secretKeyRef) != has(self.configMapKeyRef)"
                      required:
                      - "name"
                      type: "object"
                      x-kubernetes-validations:
                      - message: "give either value or valueFrom"
                        rule: "has(self.value) != has(self.valueFrom)"
                    maxItems: 100
                    type: "array"
                  fsGroup:
                    description: "The group through which the run writes to the claim.\
                      \ Default: 65532."
                    maximum: 2.147483647E9
                    minimum: 0.0
                    type: "integer"
                  image:
                    description: "An image that the chart allows. Default: the controller's\
                      \ own."
                    maxLength: 512
                    minLength: 1
                    type: "string"
                  labels:
                    additionalProperties:
                      type: "string"
                    description: "Labels for the pod."
                    maxProperties: 64
                    type: "object"
                  nodeSelector:
                    additionalProperties:
                      type: "string"
                    description: "Labels that the node must have."
                    maxProperties: 64
                    type: "object"
                  resources:
                    description: "The container's requests and limits, from which\
                      \ the engine sizes itself. Without a memory limit, the limit\
                      \ is the memory request, or else 1Gi."
                    properties:
                      limits:
                        additionalProperties:
                          pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                          x-kubernetes-int-or-string: true
                        description: "What the pod may use at most."
                        maxProperties: 8
                        type: "object"
                      requests:
                        additionalProperties:
                          pattern: "^[0-9]+(\\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$"
                          x-kubernetes-int-or-string: true
                        description: "What the pod is sure to get."
                        maxProperties: 8
                        type: "object"
                    type: "object"
                  runAsUser:
                    description: "The user that the run has. Default: the image's,\
                      \ 65532."
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: "integer"
                  serviceAccountName:
                    description: "A service account that the chart allows, for a cloud's\
                      \ workload identity or for pull secrets. Its API token is not\
                      \ mounted."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                    type: "string"
                  tolerations:
                    description: "Taints that the pod tolerates."
                    items:
                      properties:
                        effect:
                          description: "The taint's effect. Default: any."
                          pattern: "^(NoSchedule|PreferNoSchedule|NoExecute)$"
                          type: "string"
                        key:
                          description: "The taint's key. Default: any."
                          type: "string"
                        operator:
                          description: "Equal, the default, or Exists."
                          pattern: "^(Equal|Exists)$"
                          type: "string"
                        tolerationSeconds:
                          description: "For NoExecute, how long the pod stays on a\
                            \ tainted node."
                          type: "integer"
                        value:
                          description: "The taint's value, for Equal."
                          type: "string"
                      type: "object"
                    maxItems: 64
                    type: "array"
                type: "object"
              retries:
                description: "How many more pods to try after a failure that a retry\
                  \ may mend. An eviction does not count. Default: 2."
                maximum: 100.0
                minimum: 0.0
                type: "integer"
              root:
                description: "The project's root, which holds the inferred YAML, the\
                  \ archive and, by default, the incoming files and the DuckDB file.\
                  \ Either the path at which claimName is mounted, or a bucket's URL."
                maxLength: 1024
                minLength: 1
                type: "string"
              schedule:
                description: "When to run, as the five fields of cron. Without it\
                  \ there is one run for each change of the spec."
                maxLength: 256
                type: "string"
                x-kubernetes-validations:
                - message: "a schedule has five fields: minute, hour, day of month,\
                    \ month, day of week"
                  rule: "self.matches('^ *[^ ]+( +[^ ]+){4} *$')"
                - message: "a schedule has five fields: minute, hour, day of month,\
                    \ month, day of week"
                  rule: "self.matches('^ *[^ ]+( +[^ ]+){4} *$')"
              spark:
                description: "Run Spark's tasks in executor pods, which the chart\
                  \ must allow. Unless staging is in a bucket, the claim at root must\
                  \ be ReadWriteMany. Default: in the run's own pod."
                properties:
                  claimName:
                    description: "A ReadWriteMany claim for the files that the driver\
                      \ and the executors hand each other. Default: they go below\
                      \ root."
                    maxLength: 253
                    pattern: "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$"
                    type: "string"
                  cores:
                    description: "The processors of each, which is how many files\
                      \ it reads at once. Default: 1."
                    maximum: 256.0
                    minimum: 1.0
                    type: "integer"
                  executors:
                    description: "How many executor pods to start. Default: 2."
                    maximum: 1000.0
                    minimum: 1.0
                    type: "integer"
                  memory:
                    description: "The memory of each, in whole GiB. Default: 2Gi."
                    pattern: "^[1-9][0-9]{0,3}Gi$"
                    type: "string"
                  staging:
                    description: "A bucket's URL for those files, in place of a claim.\
                      \ Executors then mount no volume."
                    maxLength: 1024
                    pattern: "^(s3a?|gs|abfss?)://.+$"
                    type: "string"
                type: "object"
              sql:
                description: "CREATE S3 CONNECTION, CREATE TABLE and CREATE JOB statements.\
                  \ Each run loads what is new for these jobs, in place of the project's\
                  \ domains."
                maxLength: 262144
                minLength: 1
                type: "string"
              startingDeadlineSeconds:
                description: "Skip a slot whose run cannot start within this many\
                  \ seconds. Default: never skip."
                maximum: 3.16224E7
                minimum: 10.0
                type: "integer"
              successfulJobsHistoryLimit:
                description: "How many Jobs of runs that succeeded to keep. Default:\
                  \ 3."
                maximum: 100.0
                minimum: 0.0
                type: "integer"
              suspend:
                description: "Start no new run. A run that has begun goes on to its\
                  \ end."
                type: "boolean"
              tables:
                description: "The tables to load, as table or domain.table. Default:\
                  \ all."
                items:
                  type: "string"
                maxItems: 1000
                type: "array"
              timeZone:
                description: "The schedule's time zone, such as Europe/Paris. Default:\
                  \ UTC."
                maxLength: 64
                type: "string"
              transforms:
                description: "The tasks to run after the load, as domain.task or domain.*,\
                  \ with those that they read from. Each runs if its SQL or its inputs\
                  \ have changed since it last succeeded."
                items:
                  type: "string"
                maxItems: 1000
                type: "array"
            required:
            - "root"
            type: "object"
            x-kubernetes-validations:
            - fieldPath: ".root"
              message: "in a cluster, root is an absolute path or a bucket's URL"
              rule: "self.root.startsWith('/') || self.root.contains('://')"
            - fieldPath: ".claimName"
              message: "a root that is a path needs claimName, or the inferred YAML,\
                \ the archive and a DuckDB file would be lost with the pod"
              rule: "!self.root.startsWith('/') || has(self.claimName)"
            - fieldPath: ".connection"
              message: "a root in a bucket needs a connection, or the DuckDB file\
                \ would be lost with the pod"
              rule: "!self.root.contains('://') || has(self.connection) || has(self.sql)"
            - fieldPath: ".claimName"
              message: "the claim is mounted at root, so root must be a path"
              rule: "!self.root.contains('://') || !has(self.claimName)"
            - fieldPath: ".schedule"
              message: "timeZone and startingDeadlineSeconds need a schedule"
              rule: "has(self.schedule) || !(has(self.timeZone) || has(self.startingDeadlineSeconds))"
            - fieldPath: ".sql"
              message: "the jobs in sql say what is loaded, so leave out incoming,\
                \ domains, tables, loader, afterLoad and clean"
              rule: "!has(self.sql) || !(has(self.incoming) || has(self.loader) ||\
                \ has(self.afterLoad) || (has(self.domains) && size(self.domains)\
                \ > 0) || (has(self.tables) && size(self.tables) > 0) || (has(self.clean)\
                \ && self.clean))"
          status:
            default:
              observedGeneration: -1
            description: "How the resource and its last runs stand."
            properties:
              cleanedGeneration:
                description: "The last generation whose clean has been applied."
                type: "integer"
              conditions:
                description: "Ready, and when they apply Reconciling, Stalled and\
                  \ LastRunSucceeded."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When the status last changed."
                      format: "date-time"
                      type: "string"
                    message:
                      description: "Why, in a sentence."
                      type: "string"
                    observedGeneration:
                      description: "The generation of the spec that it was judged\
                        \ on."
                      type: "integer"
                    reason:
                      description: "Why, in one word."
                      type: "string"
                    status:
                      description: "True or False."
                      type: "string"
                    type:
                      description: "What the condition is about."
                      type: "string"
                  type: "object"
                maxItems: 8
                type: "array"
              lastRunRequest:
                description: "The last value of the lading.dev/run annotation that\
                  \ was given a run."
                type: "string"
              lastScheduleTime:
                description: "The latest slot that was run or skipped."
                format: "date-time"
                type: "string"
              lastSuccessTime:
                description: "When a run last succeeded."
                format: "date-time"
                type: "string"
              nextScheduleTime:
                description: "The schedule's next slot."
                format: "date-time"
                type: "string"
              observedGeneration:
                description: "The generation of the spec that this status describes."
                type: "integer"
              runs:
                description: "The last runs, newest first."
                items:
                  properties:
                    cause:
                      description: "Why it waits, or why it failed."
                      properties:
                        message:
                          description: "In a sentence."
                          type: "string"
                        reason:
                          description: "In one word, such as ImagePullBackOff, OOMKilled\
                            \ or FileRefused."
                          type: "string"
                      type: "object"
                    completionTime:
                      description: "When it ended."
                      format: "date-time"
                      type: "string"
                    generation:
                      description: "The generation of the spec that the run follows."
                      type: "integer"
                    job:
                      description: "The name of the run's Job."
                      type: "string"
                    number:
                      description: "The run's place among the resource's runs, from\
                        \ 1."
                      type: "integer"
                    phase:
                      description: "Queued until it has a Job, and Pending until its\
                        \ container runs."
                      enum:
                      - "Failed"
                      - "Pending"
                      - "Queued"
                      - "Running"
                      - "Succeeded"
                      type: "string"
                    scheduledTime:
                      description: "The slot, which is the run's scheduled date."
                      format: "date-time"
                      type: "string"
                    startTime:
                      description: "When its Job was created."
                      format: "date-time"
                      type: "string"
                    summary:
                      description: "What it loaded, over all its pods."
                      properties:
                        error:
                          description: "The first error."
                          type: "string"
                        filesLoaded:
                          description: "Files whose rows were committed."
                          type: "integer"
                        filesRefused:
                          description: "Files that cannot be loaded as they are."
                          type: "integer"
                        filesWaiting:
                          description: "Files left for a later run."
                          type: "integer"
                        rowsLoaded:
                          description: "Rows that were committed."
                          type: "integer"
                        rowsRejected:
                          description: "Rows that were set aside in audit.rejected."
                          type: "integer"
                        schemaChangeCount:
                          description: "How many changes were made to schemas."
                          type: "integer"
                        schemaChanges:
                          description: "The first of those changes."
                          items:
                            type: "string"
                          type: "array"
                        tasks:
                          description: "What came of the first tasks, failures first."
                          items:
                            type: "string"
                          type: "array"
                        tasksFailed:
                          description: "Tasks that failed. The next run tries them\
                            \ again."
                          type: "integer"
                        tasksSucceeded:
                          description: "Tasks whose results were written."
                          type: "integer"
                      type: "object"
                    trigger:
                      description: "What asked for the run."
                      enum:
                      - "Request"
                      - "Schedule"
                      - "SpecChange"
                      type: "string"
                  type: "object"
                maxItems: 10
                type: "array"
            type: "object"
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
    subresources:
      status: {}
