package dev.lading.load;

import dev.lading.engine.Scratch;
import dev.lading.project.Domain;
import dev.lading.project.Project;
import dev.lading.storage.Locations;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Moves the incoming files that a declared table takes to the stage area, where a load finds them.
 */
public final class Staging {
  private Staging() {}

  /** Returns the files that were moved, each as its domain, a slash and its name. */
  public static List<String> run(LoadRequest request, Consumer<String> warn) {
    Storage storage = request.storage();
    Project project = Project.open(storage, request.projectAt(Instant.now()));
    List<Consignment> consignments = new ArrayList<>();
    try (Scratch scratch = Scratch.create()) {
      LoadStrategy strategy =
          LoadStrategies.named(
              project.settings().loadStrategyClass(), storage, project.root(), scratch.folder());
      for (String name : request.domainsOf(project)) {
        Domain domain = project.domain(name);
        Links.refuse(project, domain);
        Listing listing = new Listing(project, domain, project.tables(domain), warn);
        Bundles bundles = new Bundles(storage, scratch, listing::isDeclared);
        for (Consignment each : listing.list(strategy, storage, bundles::open)) {
          if (request.wants(domain.name(), each.name())) {
            consignments.add(
                each.withFiles(
                    each.files().stream()
                        .filter(file -> listing.isDeclared(listing.nameOf(file)))
                        .toList()));
          }
        }
      }
    }
    List<String> staged = new ArrayList<>();
    for (Consignment each :
        new Settling(storage, false, project.settings().settle()).settle(consignments)) {
      for (Arrival arrival : each.files()) {
        // A zip or a workbook moves with the last of its parts, and so only if each has a table.
        if (arrival.part() != null && arrival.part().left().decrementAndGet() > 0) {
          continue;
        }
        String name = each.domain().name() + "/" + arrival.fileName();
        StoredFile ack = arrival.ack();
        if (arrival.waitingFor() != null) {
          warn.accept(name + " is not staged: " + arrival.waitingFor() + ".");
        } else if (!storage.move(arrival.file(), Locations.join(project.area("stage"), name))) {
          warn.accept(
              name
                  + " is not staged: it has just changed, or a file of that name is staged already.");
        } else {
          staged.add(name);
          if (ack != null) {
            storage.delete(ack);
          }
        }
      }
    }
    return staged;
  }
}
