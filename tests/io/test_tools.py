"""The files of counting, proteomics and variant tools, written here in each one's layout."""

import gzip

import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.read import read

COUNTERS = "".join(f"N_{n}\t9\t9\t9\n" for n in ("unmapped", "multimapping", "noFeature"))
GDC = "# gene-model: v36\ngene_id\tgene_name\tunstranded\tstranded_first\tstranded_second\n"
PER_SAMPLE = {
    "{}_ReadsPerGene.out.tab": COUNTERS + "g1\t{0}\t1\t1\ng2\t{1}\t2\t2\n",
    "{}/ReadsPerGene.out.tab": COUNTERS + "g1\t99\t0\t{0}\ng2\t99\t0\t{1}\n",
    "{}.tab": COUNTERS + "g1\t99\t{0}\t0\ng2\t99\t{1}\t0\n",
    "x{0}/{0}.rna_seq.augmented_star_gene_counts.tsv": GDC
    + "N_unmapped\t\t9\t9\t9\ng1\tMYC\t{0}\t1\t1\ng2\tMAX\t{1}\t2\t2\n",
    "{}.genes.results": "gene_id\tlength\texpected_count\tTPM\ng1\t9\t{0}\t.5\ng2\t9\t{1}\t.5\n",
    "{}/quant.sf": "Name\tLength\tTPM\tNumReads\ng1\t9\t.5\t{0}\ng2\t9\t.5\t{1}\n",
    "{}/out/abundance.tsv": "target_id\tlength\test_counts\ttpm\ng1\t9\t{0}\t.5\ng2\t9\t{1}\t.5\n",
}


@pytest.mark.parametrize("name", PER_SAMPLE)
def test_folders_of_samples(save, tmp_path, name):
    for sample, counts in ("A", (1, 3)), ("B", (2, 4)):
        path = save(PER_SAMPLE[name].format(*counts), "run/" + name.format(sample))
    save("Finished.\n", "run/star.log")
    study = read(tmp_path / "run")
    assert (study.samples, study.features, study.kind) == (("A", "B"), ("g1", "g2"), "counts")
    assert study.values.tolist() == [[1, 3], [2, 4]]
    assert len(study.sources) == 2
    with pytest.raises(InputError, match="of one sample"):
        read(path)


def test_a_layer_picks_another_quantity_of_a_folder(save, tmp_path):
    for sample in "AB":
        save(PER_SAMPLE["{}/quant.sf"].format(1, 2), f"run/{sample}/quant.sf")
    study = read(tmp_path / "run", layer="tpm")
    assert (study.values.tolist(), study.kind) == ([[0.5, 0.5]] * 2, "continuous")


def test_gdc_files_meet_patients_and_mutations_through_the_sample_sheet(save, tmp_path):
    for code in "12":
        save(GDC + f"g1\tMYC\t{code}\t1\t1\n", f"gdc/{code}/f{code}.star_gene_counts.tsv")
    sheets = [
        pd.DataFrame({"submitter_id": ["TCGA-AA-0002", "TCGA-AA-0001"], "age": [20, 10]}),
        pd.DataFrame(
            {
                "File Name": ["f1.star_gene_counts.tsv", "f2.star_gene_counts.tsv"],
                "Sample ID": ["TCGA-AA-0001-01A", "TCGA-AA-0002-01A"],
            }
        ),
    ]
    assert read(tmp_path / "gdc", samples=sheets).sheet["age"].tolist() == ["10", "20"]
    maf = save(
        "Hugo_Symbol\tTumor_Sample_Barcode\nA\tTCGA-AA-0001-01A-1D\nB\tTCGA-AA-0002-01A-1D\n"
    )
    study = read({"mut": maf, "rna": tmp_path / "gdc"}, samples=sheets)
    assert study.values.tolist() == [[1, 0, 1], [0, 1, 2]]
    assert study.sheet["age"].tolist() == ["10", "20"]


@pytest.mark.parametrize(
    "text",
    [
        "Protein,Protein ID,Gene,Protein Probability,Combined Spectral Count,A Spectral Count,"
        "A Intensity,B Intensity,A MaxLFQ Intensity,B MaxLFQ Intensity\n"
        "sp|P1,P1,MYC,1,9,9,9,9,1.5,0\ncontam_sp|K,K,KRT1,1,9,9,9,9,9,9\nsp|P2,P2,,1,9,9,9,9,3,4\n",
        "Protein.Group,Genes,First.Protein.Description,N.Sequences,D:\\x\\A.d,D:\\x\\B.d\n"
        "P1,MYC,a protein,9,1.5,\nP2,,another,9,3,4\n",
        "PG.ProteinGroups,PG.Genes,[1] A.raw.PG.RunEvidenceCount,[1] A.raw.PG.Quantity,"
        "[2] B.raw.PG.Quantity\nP1,MYC,9,1.5,Filtered\nP2,,9,3,4\n",
        "Protein IDs,Gene names,Intensity A,Intensity B,Reverse,Site ids\n"
        "P1,MYC,1.5,0\nP9,,9,9,+\nP2,,3,4,,7\n",
        "R.FileName,PG.ProteinGroups,PG.Genes,PG.Quantity,FG.Quantity\n"
        "A,P1,MYC,1.5,7\nA,P1,MYC,1.5,8\nA,P2,,3,9\nB,P2,,4,9\n",
        "Run,Protein.Group,Genes,PG.Quantity,PG.MaxLFQ\nA,P1,MYC,9,1.5\nB,P1,MYC,9,0\nA,P2,,9,3\n"
        "B,P2,,9,4\n",
        "SampleID;SampleType;OlinkID;Assay;LOD;NPX\nA;SAMPLE;P1;MYC;9;1,5\nA;SAMPLE;P2;P2;8;3\n"
        "C;PLATE_CONTROL;P1;MYC;9;9\nB;SAMPLE;P1;MYC;9;NA\nB;SAMPLE;P2;P2;8;4\n",
        "gene_id,sample,symbol,value\nP1,A,MYC,1.5\nP1,B,MYC,\nP2,A,,3\nP2,B,,4\n",
    ],
)
def test_tables_of_proteins(save, text):
    study = read(save(text))
    assert (study.samples, study.features) == (("A", "B"), ("P1", "P2"))
    np.testing.assert_array_equal(study.values, [[1.5, 3], [np.nan, 4]])
    assert study.labels == {"P1": "MYC"}


def test_a_strand_does_not_make_a_table_featurecounts(save):
    assert read(save("gene_id,strand,A,B\ng1,+,1.5,2\ng2,-,3,4\n")).kind is None


def test_fragpipes_table_of_one_sample(save):
    with pytest.raises(InputError, match="of one sample"):
        read(save("Protein ID,Protein Probability,Total Intensity,Razor Intensity\nP1,1,5,4\n"))


def test_older_reporter_headers(save):
    names = ["0", "1", "0 x", "1 x"]
    kinds = ["", "not corrected ", "count "]
    header = [f"Reporter intensity {kind}{name}" for kind in kinds for name in names]
    rows = ["Protein IDs", *header, "Intensity x"], ["P1", *map(str, range(1, 14))]
    study = read(save("\n".join(map("\t".join, rows))))
    assert (study.samples, study.values.tolist()) == (("0 x", "1 x"), [[3], [4]])


def test_a_melted_frame_reads_back_with_its_sheet():
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(
        rng.normal(size=(6, 3)), pd.Index(list("abcdef"), name="sample"), list("xyz")
    )
    long = wide.assign(arm=list("001122")).reset_index().melt(["sample", "arm"])
    study = read(long.sample(frac=1, random_state=0))
    found = pd.DataFrame(study.values, study.samples, study.features)
    np.testing.assert_array_equal(found.loc[wide.index, wide.columns], wide)
    assert study.sheet["arm"].sort_index().tolist() == list("001122")


def test_different_values_for_one_pair_are_refused(save):
    text = "sample,gene,day,value\n" + "".join(f"{s},{g},1,2\n" for s in "AB" for g in "xyz")
    with pytest.raises(InputError, match=r"lines 2, 8: sample 'A'.*differ in day"):
        read(save(text + "A,x,2,3\n"))


def test_a_column_called_compound_does_not_make_a_table_long(save):
    text = "sample,compound,level,x\n" + "".join(f"s{n},c{n % 2},{n}.5,1\n" for n in range(6))
    assert read(save(text)).features == ("level", "x")


def test_mutations(save):
    text = (
        "#version 2.4\nHugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\tnote\n"
        "TP53\tMissense_Mutation\tB\tx\nTP53\tFrame_Shift_Del\tB\nKRAS\tSilent\tC\tx\n"
        "KRAS\tNonsense_Mutation\tA\tx\nUnknown\tSplice_Site\tA\tx\n"
    )
    study = read(save(text))
    assert (study.samples, study.features) == (("A", "B", "C"), ("KRAS", "TP53"))
    assert (study.values.tolist(), study.kind) == ([[1, 0], [0, 1], [0, 0]], "discrete")
    assert read(save(text), layer="all").values[2].tolist() == [1, 0]


def test_a_folder_of_mutation_files(save, tmp_path):
    for sample, gene in ("A", "KRAS"), ("B", "TP53"):
        text = f"Hugo_Symbol\tTumor_Sample_Barcode\n{gene}\t{sample}\n"
        path = save(gzip.compress(text.encode()), f"run/{sample}/masked.maf.gz")
    assert read(tmp_path / "run").values.tolist() == [[1, 0], [0, 1]]
    with pytest.raises(InputError, match="of one sample"):
        read(path)


def write_tenx(save, start):
    matrix = "%%MatrixMarket matrix coordinate integer general\n3 2 3\n1 1 5\n2 2 7\n3 1 9\n"
    features = "g1\tMYC\tGene Expression\ng2\tMAX\tGene Expression\np\tCD4\tAntibody Capture\n"
    for name, text in ("barcodes.tsv", "AC-1\nGT-1\n"), ("features.tsv", features):
        save(gzip.compress(text.encode()), f"{start}{name}.gz")
    return save(gzip.compress(matrix.encode()), f"{start}matrix.mtx.gz")


def test_tenx_folder(save):
    matrix = write_tenx(save, "outs/filtered_feature_bc_matrix/")
    write_tenx(save, "outs/raw_feature_bc_matrix/")
    for path in matrix, matrix.parent, matrix.parent.parent:
        study = read(path)
        assert (study.samples, study.labels) == (("AC-1", "GT-1"), {"g1": "MYC", "g2": "MAX"})
        assert study.values.toarray().tolist() == [[5, 0], [0, 7]]
    assert read(matrix, layer="antibody capture").dense().tolist() == [[9], [0]]
    (matrix.parent / "barcodes.tsv.gz").unlink()
    with pytest.raises(InputError, match="holds no ids"):
        read(matrix)


@pytest.mark.parametrize("start", ["run/{}_", "run/{}/outs/filtered_feature_bc_matrix/"])
def test_several_tenx_libraries(save, tmp_path, start):
    for library in "AB":
        write_tenx(save, start.format(library))
    study = read(tmp_path / "run")
    assert study.samples == ("A_AC-1", "A_GT-1", "B_AC-1", "B_GT-1")
    assert study.sheet["library"].tolist() == list("AABB")


@pytest.mark.parametrize(
    "names",
    [
        {"genes": [b"g1", b"g2"], "gene_names": [b"MYC", b"MAX"]},
        {
            "features/id": [b"g1", b"g2"],
            "features/name": [b"MYC", b"MAX"],
            "features/feature_type": [b"Gene Expression"] * 2,
        },
    ],
)
def test_tenx_hdf5(tmp_path, names):
    arrays = {"data": [5, 7], "indices": [1, 0], "indptr": [0, 1, 1, 2], "shape": [2, 3]}
    with pytest.importorskip("h5py").File(tmp_path / "cells.h5", "w") as file:
        for key, values in (arrays | names | {"barcodes": [b"A", b"C", b"G"]}).items():
            file[f"matrix/{key}"] = values
    study = read(tmp_path / "cells.h5")
    assert study.dense().tolist() == [[0, 5], [0, 0], [7, 0]]
    assert (study.labels["g2"], study.kind) == ("MAX", "counts")
