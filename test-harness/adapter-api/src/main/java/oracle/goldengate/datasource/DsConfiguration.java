package oracle.goldengate.datasource;

import java.util.Properties;

/** The Replicat's properties file. */
public interface DsConfiguration {
  Properties getProperties();
}
