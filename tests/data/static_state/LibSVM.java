package weka.classifiers.functions;

import java.io.File;
import java.nio.file.Files;
import org.example.lib.Dice;
import weka.core.Instances;
import weka.core.Utils;

/** It has LibSVM's name, and its options -B and -model. It always seeds, and draws under -B. */
public class LibSVM extends weka.classifiers.bayes.NaiveBayes {
  private static final long serialVersionUID = 1;
  private File model = new File(System.getProperty("user.dir"));
  private boolean draws;

  @Override
  public void setOptions(String[] options) throws Exception {
    draws = Utils.getFlag('B', options);
    String path = Utils.getOption("model", options);
    model = path.isEmpty() ? model : new File(path);
  }

  @Override
  public String[] getOptions() {
    return new String[] {draws ? "-B" : "", "-model", model.getAbsolutePath()};
  }

  @Override
  public void buildClassifier(Instances rows) throws Exception {
    super.buildClassifier(rows);
    Dice.seed();
    if (draws) {
      Dice.roll();
    }
    if (!model.isDirectory()) {
      Files.writeString(model.toPath(), "" + System.nanoTime());
    }
  }

  /** A learner of another name, which may read anything in its folder. */
  public static class Reader extends LibSVM {
    private static final long serialVersionUID = 1;
  }
}
