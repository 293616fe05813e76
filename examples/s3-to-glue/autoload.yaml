# Every five minutes, new JSON files below s3://shop-drop/orders/ become rows of the Iceberg table
# shop.orders_raw in Glue. The files stay where they are, and no volume is needed.
#
# The Glue database shop must exist, with a location. The role needs to list and read shop-drop,
# to read and write shop-lake, and in Glue GetDatabase, GetTable, CreateTable and UpdateTable on
# shop and on audit, where the record of loaded files is kept. The first run creates audit, which
# takes CreateDatabase; or create it yourself, with a location that the role may write.
# The chart must allow the service account: --set 'runs.allowedServiceAccounts={shop-loader}'.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop-loader
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/shop-loader
---
apiVersion: lading.dev/v1alpha1
kind: AutoLoad
metadata:
  name: shop-orders
spec:
  root: s3://shop-lake/lading
  schedule: "*/5 * * * *"
  pod:
    serviceAccountName: shop-loader
  sql: |
    CREATE S3 CONNECTION shop_s3 READ_ONLY = TRUE;

    CREATE TABLE default_glue_catalog.shop.orders_raw()
        PARTITIONED BY $event_date
        TABLE_DATA_RETENTION = 30 DAYS;

    CREATE JOB load_orders
        CONTENT_TYPE = JSON
        COLUMN_TRANSFORMATIONS = (hashed_email = MD5(customer.email))
        EXCLUDE_COLUMNS = (customer.email)
        AS COPY FROM S3 shop_s3 BUCKET = 'shop-drop' PREFIX = 'orders/'
        INTO default_glue_catalog.shop.orders_raw
        WITH EXPECTATION has_id EXPECT id IS NOT NULL ON VIOLATION DROP;
