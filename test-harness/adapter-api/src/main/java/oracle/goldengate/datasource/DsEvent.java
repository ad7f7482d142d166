package oracle.goldengate.datasource;

import java.util.EventObject;
import oracle.goldengate.datasource.meta.DsMetaData;

/** The context of a callback. */
public abstract class DsEvent extends EventObject {
  private final DsMetaData metaData;

  public DsEvent(Object source, String description, DsMetaData metaData) {
    super(source);
    this.metaData = metaData;
  }

  public Object getEventSource() {
    return getSource();
  }

  public DsMetaData getMetaData() {
    return metaData;
  }
}
