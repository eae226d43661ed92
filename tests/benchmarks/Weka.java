// Drives WEKA for weka.py. For each job on standard input it prints the CPU seconds of training, the leaves, and the answers.
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.lang.management.ManagementFactory;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.classifiers.trees.J48;
import weka.core.*;

public class Weka {
    static Instances read(DataInputStream in) throws Exception {
        int rows = in.readInt(), columns = in.readInt();
        FastVector attributes = new FastVector(), classes = new FastVector();
        classes.addElement("0");
        classes.addElement("1");
        for (int j = 1; j < columns; j++) attributes.addElement(new Attribute("x" + j));
        attributes.addElement(new Attribute("class", classes));
        Instances table = new Instances("tokens", attributes, rows);
        table.setClassIndex(columns - 1);
        for (int i = 0; i < rows; i++) {
            double[] values = new double[columns];
            for (int j = 0; j < columns; j++) values[j] = in.readDouble();
            table.add(new Instance(1, values));
        }
        return table;
    }

    public static void main(String[] args) throws Exception {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        for (int jobs = in.readInt(); jobs > 0; jobs--) {
            Instances train = read(in), test = read(in);
            Classifier model = args[0].equals("c45") ? new J48() : new SMO();
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            model.buildClassifier(train);
            double seconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
            StringBuilder answers = new StringBuilder();
            for (int i = 0; i < test.numInstances(); i++) answers.append((int) model.classifyInstance(test.instance(i)));
            System.out.println(seconds + " " + (model instanceof J48 ? ((J48) model).measureNumLeaves() : 0) + " " + answers);
        }
    }
}
