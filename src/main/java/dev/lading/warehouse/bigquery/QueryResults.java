package dev.lading.warehouse.bigquery;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.FieldValue;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.LegacySQLTypeName;
import com.google.cloud.bigquery.TableResult;
import dev.lading.warehouse.ResultSink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a query job that has ended. */
record QueryResults(Service service, Job job, String purpose) {
  void sendTo(ResultSink sink) {
    // Each page is a call.
    service.call(purpose, unused -> send(job.getQueryResults(), sink));
  }

  private static ResultSink send(TableResult result, ResultSink sink) {
    List<Field> fields = result.getSchema() == null ? List.of() : result.getSchema().getFields();
    sink.columns(fields.stream().map(Field::getName).toList());
    for (FieldValueList row : result.iterateAll()) {
      List<@Nullable String> values = new ArrayList<>();
      for (int index = 0; index < fields.size(); index++) {
        JsonNode value = json(fields.get(index), row.get(index));
        values.add(value.isContainerNode() ? value.toString() : value.textValue());
      }
      sink.row(values);
    }
    return sink;
  }

  /** With each plain value as text. */
  private static JsonNode json(Field field, FieldValue value) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (value.isNull()) {
      return nodes.nullNode();
    }
    if (value.getAttribute() == FieldValue.Attribute.REPEATED) {
      return nodes
          .arrayNode()
          .addAll(value.getRepeatedValue().stream().map(item -> json(field, item)).toList());
    }
    if (value.getAttribute() == FieldValue.Attribute.RECORD) {
      ObjectNode struct = nodes.objectNode();
      for (int index = 0; index < field.getSubFields().size(); index++) {
        Field part = field.getSubFields().get(index);
        struct.set(part.getName(), json(part, value.getRecordValue().get(index)));
      }
      return struct;
    }
    return nodes.textNode(
        field.getType().equals(LegacySQLTypeName.TIMESTAMP)
            ? value.getTimestampInstant().toString()
            : value.getStringValue());
  }
}
