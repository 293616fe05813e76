package dev.lading.warehouse.postgres;

import dev.lading.warehouse.AccountContract;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "LADING_TEST_POSTGRES", matches = ".+")
class PostgresAccountTest extends AccountContract {
  @Override
  protected Map<String, Object> connection() {
    return configured("jdbc", "LADING_TEST_POSTGRES");
  }

  @Override
  protected boolean readsParquet() {
    return false;
  }

  @Override
  protected String json(String column) {
    return column;
  }

  @Override
  protected List<String> tables(String schema) {
    return rig.rows("SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'");
  }
}
